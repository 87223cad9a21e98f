package sluice.app.cluster;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import sluice.app.cli.BaseCommand;
import sluice.cluster.Authority;
import sluice.cluster.CertificateFolder;
import sluice.groth16.SluiceException;

@Command(
        name = "init",
        description = "Makes a certificate authority, and a file for each node. Run it again to add nodes.")
final class InitCommand extends BaseCommand {
    static final Path USUAL_FOLDER = Path.of("sluice-certificates");

    @Option(names = "--dir", paramLabel = "DIR", description = "Where the files go (default: ${DEFAULT-VALUE}).")
    private Path path = USUAL_FOLDER;

    @Parameters(arity = "1..*", split = ",", paramLabel = "NAME", description = "One for each node, such as box1.")
    private List<String> names = new ArrayList<>();

    @Override
    protected void run() throws IOException {
        List<String> nodes = names.stream()
                .map(String::strip)
                .map(Authority::checkName)
                .distinct()
                .toList();
        var folder = new CertificateFolder(path);
        for (String node : nodes) {
            if (Files.exists(folder.fileOf(node))) {
                throw new SluiceException(folder.fileOf(node) + " exists already: remove it to make a new one");
            }
        }
        Authority authority = folder.authority();
        for (String node : nodes) {
            folder.add(node, authority.issue(node));
            out().println(folder.fileOf(node));
        }
        progress()
                .say("Copy each file to its node, and give it to 'sluice serve --certificate'. No node needs "
                        + folder.authorityFile() + ": keep it safe, to add nodes later.");
    }
}
