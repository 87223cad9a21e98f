package sluice.app.cluster;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import sluice.app.cli.BaseCommand;
import sluice.cluster.Authority;
import sluice.groth16.SluiceException;

@Command(
        name = "init",
        description = "Makes a certificate authority, and a file for each node. Run it again to add nodes.")
final class InitCommand extends BaseCommand {
    /** Its ending keeps it apart from every node's file, and out of a careless {@code scp *.pem}. */
    private static final String AUTHORITY = "authority.key";

    @Option(names = "--dir", paramLabel = "DIR", description = "Where the files go (default: ${DEFAULT-VALUE}).")
    private Path folder = Path.of("sluice-certificates");

    @Parameters(arity = "1..*", split = ",", paramLabel = "NAME", description = "One for each node, such as box1.")
    private List<String> names = new ArrayList<>();

    @Override
    protected void run() throws IOException {
        List<String> nodes = names.stream()
                .map(String::strip)
                .map(Authority::checkName)
                .distinct()
                .toList();
        for (String node : nodes) {
            if (Files.exists(fileOf(node))) {
                throw new SluiceException(fileOf(node) + " exists already: remove it to make a new one");
            }
        }
        if (Files.isRegularFile(folder)) {
            throw new SluiceException(folder + " is a file, and not a folder");
        }
        Files.createDirectories(
                folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        Authority authority = authority(folder.resolve(AUTHORITY));
        for (String node : nodes) {
            authority.issue(node).write(fileOf(node));
            out().println(fileOf(node));
        }
        progress()
                .say("Copy each file to its node, and give it to 'sluice serve --certificate'. No node needs "
                        + folder.resolve(AUTHORITY) + ": keep it safe, to add nodes later.");
    }

    private Authority authority(Path file) throws IOException {
        if (Files.exists(file)) {
            return Authority.read(file);
        }
        try (Stream<Path> files = Files.list(folder)) {
            if (files.anyMatch(other -> other.toString().endsWith(".pem"))) {
                throw new SluiceException(file + " is missing, and nodes from a new authority could not join those"
                        + " beside it: put it back, or choose another --dir");
            }
        }
        Authority authority = Authority.create();
        authority.write(file);
        return authority;
    }

    private Path fileOf(String node) {
        return folder.resolve(node + ".pem");
    }
}
