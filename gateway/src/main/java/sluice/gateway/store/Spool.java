package sluice.gateway.store;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sluice.filecoin.request.ProofRequest;

/**
 * The files of unfinished jobs. A request is {@code ID.partial} until the store has its job, and then {@code
 * ID.request}. So after a crash a request that was never accepted can be told from one whose job the store has lost.
 */
final class Spool {
    private static final Logger LOG = LoggerFactory.getLogger(Spool.class);
    private static final String PARTIAL = "partial";
    private static final String REQUEST = "request";
    private static final String INPUTS = "inputs";
    private static final String CANCELLED = "cancelled";

    private final DataFolder data;
    private final Path folder;

    Spool(DataFolder data) throws IOException {
        this.data = data;
        this.folder = Files.createDirectories(data.spool());
    }

    /** The file and its name are both on the disk when this returns. */
    void write(String job, ProofRequest request) throws IOException {
        try (FileChannel file = FileChannel.open(file(job, PARTIAL), CREATE_NEW, WRITE);
                FileChannel names = FileChannel.open(folder, READ)) {
            RequestFile.write(request, Channels.newOutputStream(file));
            file.force(true);
            names.force(true);
        }
    }

    void accept(String job) throws IOException {
        Files.move(file(job, PARTIAL), request(job));
    }

    Path request(String job) {
        return file(job, REQUEST);
    }

    Path inputs(String job) {
        return file(job, INPUTS);
    }

    /** Records a cancel where the store cannot, since a new name needs no room. */
    void markCancelled(String job) throws IOException {
        Files.write(Files.move(request(job), file(job, CANCELLED)), new byte[0]);
    }

    boolean isCancelled(String job) {
        return Files.exists(file(job, CANCELLED));
    }

    void remove(String job) throws IOException {
        for (String kind : List.of(PARTIAL, REQUEST, INPUTS, CANCELLED)) {
            Files.deleteIfExists(file(job, kind));
        }
    }

    /** Deletes what a crash left of jobs that have ended or were never accepted. Requests of unknown jobs are kept. */
    void reconcile(List<StoredJob> stored) throws IOException {
        Map<String, StoredJob> jobs =
                stored.stream().collect(Collectors.toMap(job -> job.info().id(), Function.identity()));
        List<Path> lost = new ArrayList<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*.{partial,request,inputs,cancelled}")) {
            for (Path file : files) {
                String name = file.getFileName().toString();
                String id = name.substring(0, name.lastIndexOf('.'));
                StoredJob job = jobs.get(id);
                if (job == null && file.equals(request(id))) {
                    lost.add(Files.move(file, data.setAside(file)));
                } else if (job == null || job.result().isPresent()) {
                    Files.delete(file);
                } else if (file.equals(file(id, PARTIAL))) {
                    accept(id);
                }
            }
        }
        if (!lost.isEmpty()) {
            LOG.error(
                    "The job store has lost {} unfinished jobs, which their callers must send again. Their requests"
                            + " are kept in {}",
                    lost.size(),
                    lost.getFirst().getParent());
        }
    }

    long freeBytes() {
        return folder.toFile().getUsableSpace();
    }

    private Path file(String job, String kind) {
        return folder.resolve(job + "." + kind);
    }
}
