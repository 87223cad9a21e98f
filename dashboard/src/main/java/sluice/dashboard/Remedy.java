package sluice.dashboard;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What an operator can do about a failed job. A job keeps only the text of its error, so that is what is read. */
final class Remedy {
    private static final Pattern FAULTY = Pattern.compile("^faulty sectors, \\d+ of \\d+: ([\\d, ]*\\d)");

    private Remedy() {}

    static List<String> faultySectors(String error) {
        Matcher match = FAULTY.matcher(error);
        return match.find() ? List.of(match.group(1).split(", ", -1)) : List.of();
    }

    static String of(Job job) {
        String error = job.error();
        if (!faultySectors(error).isEmpty()) {
            return "Check the sealed and cache files of these sectors. Restore them, or move them out of Curio's"
                    + " storage paths so that it skips them: until then every retry fails the same way.";
        }
        if (error.contains("pairing check")) {
            return "Run 'sluice params check' on the nodes that tried it, and look for a device that is set aside.";
        }
        if (error.contains("at the death of")) {
            return "Read the logs of the nodes that died with it in flight; lack of memory is the usual cause.";
        }
        if (error.contains("param") || error.contains(".vk")) {
            return "Run 'sluice params fetch' for " + job.circuit() + " on the gateway and on a GPU node.";
        }
        if (error.contains("memory")) {
            return "Raise memory.budget or gpu.memory, or add a node that " + job.circuit() + " fits.";
        }
        return job.attempts().isEmpty()
                ? "No prover was tried: correct what the error names, and send the request again."
                : "Run 'sluice doctor' on the nodes of its attempts, and send the request again.";
    }
}
