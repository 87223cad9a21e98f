package sluice.telemetry.jobs;

import sluice.actors.attempts.Diagnosis;
import sluice.gateway.jobs.JobResult;
import sluice.gateway.jobs.JobView;

/** What an operator can do about a failed job. */
final class Remedy {
    private Remedy() {}

    /** Empty for a job that has not failed. */
    static String of(JobView job) {
        Diagnosis diagnosis = job.result().map(JobResult::diagnosis).orElse(null);
        if (diagnosis == null) {
            return "";
        }
        return switch (diagnosis.cause()) {
            case REQUEST -> "Correct what the error names, and send the request again.";
            case FAULTY_SECTORS ->
                "Check the sealed and cache files of these sectors. Restore them, or move them out of Curio's"
                        + " storage paths so that it skips them: until then every retry fails the same way.";
            case VERIFYING_KEY ->
                "Run 'sluice params fetch' for " + job.info().circuit() + " on the gateway and on a GPU node.";
            case UNSERVED ->
                "Give a node what the error says it lacks for " + job.info().circuit()
                        + ": parameters ('sluice params fetch'),"
                        + " memory (memory.budget, gpu.memory), or a place in gpu.circuits.";
            case PAIRING ->
                "Run 'sluice params check' on the nodes that tried it, and look for a device that is set aside.";
            case DEATHS -> "Read the logs of the nodes that died with it in flight; lack of memory is the usual cause.";
            case ATTEMPTS -> "Run 'sluice doctor' on the nodes of its attempts, and send the request again.";
            case GATEWAY -> "Read the gateway's log, check the disk of its data-dir, and send the request again.";
        };
    }
}
