package sluice.app.cluster;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import sluice.app.cli.BaseCommand;
import sluice.cluster.Authority;
import sluice.cluster.CertificateFolder;
import sluice.cluster.Credentials;
import sluice.groth16.SluiceException;

@Command(
        name = "rotate",
        description = "Makes a new authority, and the files that move a running cluster to it in three steps.")
final class RotateCommand extends BaseCommand {
    @Option(names = "--dir", paramLabel = "DIR", description = "The nodes' present files (default: ${DEFAULT-VALUE}).")
    private Path from = InitCommand.USUAL_FOLDER;

    @Option(names = "--to", required = true, paramLabel = "DIR", description = "A new folder, which replaces --dir.")
    private Path to = Path.of("");

    @Override
    protected void run() throws IOException {
        Map<String, Credentials> nodes = new CertificateFolder(from).nodes();
        if (Files.exists(to, LinkOption.NOFOLLOW_LINKS)) {
            throw new SluiceException(to + " exists already: choose a new folder");
        }
        var last = new CertificateFolder(to);
        var first = new CertificateFolder(to.resolve("step-1"));
        var second = new CertificateFolder(to.resolve("step-2"));
        Authority authority = last.authority();
        for (var node : nodes.entrySet()) {
            Credentials old = node.getValue();
            Credentials fresh = authority.issue(old.name());
            first.add(node.getKey(), old.alsoTrusting(fresh));
            second.add(node.getKey(), fresh.alsoTrusting(old));
            last.add(node.getKey(), fresh);
        }
        out().printf(
                        """
                For each step, give every node (%s) its file and restart it, one node at a time.
                Finish a step on all nodes before you begin the next.
                1. %s: the old key, trusting both authorities
                2. %s: a new key, trusting both
                3. %s: the new key, trusting only the new authority. The old keys are refused once this step is done
                """,
                        String.join(", ", nodes.keySet()),
                        first.fileOf("NAME"),
                        second.fileOf("NAME"),
                        last.fileOf("NAME"));
    }
}
