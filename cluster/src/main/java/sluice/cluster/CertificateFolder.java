package sluice.cluster;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import sluice.groth16.SluiceException;

/** Where an operator keeps a cluster's authority, and a file for each node. Nothing in it is ever overwritten. */
public record CertificateFolder(Path path) {
    private static final String NODE_ENDING = ".pem";

    /** Its ending keeps it apart from every node's file, and out of a careless {@code scp *.pem}. */
    public Path authorityFile() {
        return path.resolve("authority.key");
    }

    public Path fileOf(String node) {
        return path.resolve(node + NODE_ENDING);
    }

    /** The one that is there, or a new one if the folder has no nodes. */
    public Authority authority() throws IOException {
        create();
        if (Files.exists(authorityFile())) {
            return Authority.read(authorityFile());
        }
        if (!names().isEmpty()) {
            throw new SluiceException(authorityFile() + " is missing, and nodes from a new authority could not join"
                    + " those beside it: put it back, or move them to a new one with 'sluice cluster rotate'");
        }
        Authority authority = Authority.create();
        authority.write(authorityFile());
        return authority;
    }

    public void add(String node, Credentials credentials) throws IOException {
        create();
        credentials.write(fileOf(node));
    }

    /** By the names of their files. There is at least one, and all are from one authority. */
    public SortedMap<String, Credentials> nodes() throws IOException {
        SortedMap<String, Credentials> nodes = new TreeMap<>();
        for (String name : names()) {
            Credentials node = Credentials.read(fileOf(name));
            nodes.put(name, node);
            if (!node.issuer().equals(nodes.firstEntry().getValue().issuer())) {
                throw new SluiceException(
                        fileOf(name) + " and " + fileOf(nodes.firstKey()) + " are from different authorities");
            }
        }
        if (nodes.isEmpty()) {
            throw new SluiceException(path + " has no node's file: copy each node's NAME.pem into it");
        }
        return nodes;
    }

    private List<String> names() throws IOException {
        requireNoFile();
        try (Stream<Path> files = Files.list(path)) {
            return files.map(file -> file.getFileName().toString())
                    .filter(file -> file.endsWith(NODE_ENDING))
                    .map(file -> file.substring(0, file.length() - NODE_ENDING.length()))
                    .sorted()
                    .toList();
        }
    }

    private void create() throws IOException {
        requireNoFile();
        Files.createDirectories(
                path, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    }

    private void requireNoFile() {
        if (Files.isRegularFile(path)) {
            throw new SluiceException(path + " is a file, and not a folder");
        }
    }
}
