package sluice.gateway.store;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import sluice.filecoin.CircuitId;
import sluice.filecoin.input.PartitionInput;
import sluice.filecoin.request.CheckedRequest;
import sluice.filecoin.request.ProofRequest;
import sluice.gateway.jobs.JobInfo;

/**
 * The payloads of unfinished jobs. {@code ID.request} is what was accepted, and survives a crash. {@code ID.inputs} is
 * its partitions' inputs end to end, which are made again from the request after a restart.
 */
public final class Spool {
    private final Path folder;

    public Spool(Path folder) throws IOException {
        this.folder = Files.createDirectories(folder);
    }

    /** The file and its name are both on the disk when this returns. */
    public void writeRequest(JobInfo job, ProofRequest request) throws IOException {
        try (FileChannel file = FileChannel.open(request(job.id()), CREATE_NEW, WRITE);
                FileChannel names = FileChannel.open(folder, READ)) {
            RequestFile.write(request, Channels.newOutputStream(file));
            file.force(true);
            names.force(true);
        }
    }

    public ProofRequest readRequest(JobInfo job) throws IOException {
        return RequestFile.read(request(job.id()), job.digest());
    }

    public void writeInputs(JobInfo job, CheckedRequest checked) throws IOException {
        try (OutputStream out = Files.newOutputStream(inputs(job.id()))) {
            for (int partition = 0; partition < checked.partitions(); partition++) {
                out.write(checked.partitionInput(partition));
            }
        }
    }

    public byte[] readInput(JobInfo job, int partition) throws IOException {
        int length = PartitionInput.byteLength(CircuitId.parse(job.circuit()));
        try (InputStream in = Files.newInputStream(inputs(job.id()))) {
            in.skipNBytes((long) partition * length);
            return in.readNBytes(length);
        }
    }

    public void remove(String job) throws IOException {
        Files.deleteIfExists(request(job));
        Files.deleteIfExists(inputs(job));
    }

    /** Deletes what a crash left of jobs that were never accepted, or that have ended. */
    public void keepOnly(Set<String> jobs) throws IOException {
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*.{request,inputs}")) {
            for (Path file : files) {
                String name = file.getFileName().toString();
                if (!jobs.contains(name.substring(0, name.lastIndexOf('.')))) {
                    Files.delete(file);
                }
            }
        }
    }

    public long freeBytes() {
        return folder.toFile().getUsableSpace();
    }

    private Path request(String job) {
        return folder.resolve(job + ".request");
    }

    private Path inputs(String job) {
        return folder.resolve(job + ".inputs");
    }
}
