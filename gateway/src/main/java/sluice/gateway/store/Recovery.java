package sluice.gateway.store;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sluice.gateway.jobs.Usage;
import sluice.gateway.store.JobStore.DamagedException;

/**
 * Opens a data folder's store. One that is older or damaged is never changed in place: its sound rows go into a new
 * file, and it is kept.
 */
final class Recovery {
    private static final Logger LOG = LoggerFactory.getLogger(Recovery.class);

    /** @param jobs oldest first */
    record Opened(JobStore store, List<StoredJob> jobs, List<Usage> usage) {}

    private final DataFolder folder;
    private final Function<String, Optional<String>> keyIds;
    private final Path file;
    private final Path successor;

    /** @param keyIds the id of each circuit's key, if it has one now */
    Recovery(DataFolder folder, Function<String, Optional<String>> keyIds) {
        this.folder = folder;
        this.keyIds = keyIds;
        this.file = folder.store();
        this.successor = beside(file, ".new");
    }

    Opened open() throws IOException {
        if (Files.notExists(file) && Files.exists(successor)) {
            Files.move(successor, file); // The last start ended between two renames.
        }
        if (Files.notExists(file) && Files.notExists(beside(file, "-wal"))) {
            replace(List.of(), () -> {});
        } else if (Files.notExists(file) || Files.size(file) == 0) {
            // SQLite would take it for new, and delete its log.
            replace(List.of(), () -> keepOld(0, Optional.of("it is empty"), List.of()));
        }
        var store = new JobStore(file);
        try {
            Optional<Opened> opened = loadOrReplace(store);
            return opened.isPresent() ? opened.get() : open();
        } catch (IOException | RuntimeException e) {
            store.close();
            throw e;
        }
    }

    /** Empty if the store has been closed and replaced. */
    private Optional<Opened> loadOrReplace(JobStore store) throws IOException {
        var salvage = new Salvage(store);
        List<Row> rows = new ArrayList<>();
        int version = version(store, salvage);
        if (version == JobStore.VERSION) {
            salvage.checkStructure();
            Opened opened = load(store, salvage);
            if (salvage.damage().isEmpty()) {
                return Optional.of(opened);
            }
            salvage.scan("records", row -> rows.add(JobStore.checked(row)));
        } else if (version == VersionTwo.VERSION) {
            rows.addAll(VersionTwo.read(salvage, keyIds));
        }
        store.close();
        replace(rows, () -> keepOld(version, salvage.damage(), rows));
        return Optional.empty();
    }

    private static int version(JobStore store, Salvage salvage) throws IOException {
        try {
            int version = store.open();
            salvage.note(version == 0 ? "it has no version" : null);
            return version;
        } catch (DamagedException e) {
            salvage.note(e.getMessage());
            return 0;
        }
    }

    private static Opened load(JobStore store, Salvage salvage) throws IOException {
        Map<String, List<Row>> byJob = new LinkedHashMap<>();
        List<Usage> usage = new ArrayList<>();
        salvage.scan("records", stored -> {
            Row row = JobStore.checked(stored);
            if (row.kind() == Row.Kind.USAGE) {
                usage.add(row.as(Usage.class));
            } else if (row.kind() != Row.Kind.STATEMENT) { // A WindowPoSt's is 200 kB.
                byJob.computeIfAbsent(row.job(), _ -> new ArrayList<>()).add(row);
            }
        });
        List<StoredJob> jobs = new ArrayList<>();
        List<Row> strays = new ArrayList<>();
        for (var rows : byJob.entrySet()) {
            StoredJob.of(rows.getValue())
                    .ifPresentOrElse(jobs::add, () -> strays.add(new Row(rows.getKey(), Row.Kind.INFO, "", null)));
        }
        if (salvage.damage().isEmpty()) {
            try {
                store.write(strays);
            } catch (IOException e) {
                LOG.debug("Rows of forgotten jobs stay until the next start", e);
            }
        }
        jobs.sort(Comparator.comparingLong(job -> job.info().order()));
        return new Opened(store, jobs, usage);
    }

    private interface Step {
        void run() throws IOException;
    }

    private void replace(List<Row> rows, Step makeWay) throws IOException {
        Files.deleteIfExists(beside(successor, "-wal"));
        Files.deleteIfExists(successor);
        try (var fresh = new JobStore(successor)) {
            fresh.open();
            fresh.create();
            fresh.write(rows);
        }
        makeWay.run();
        Files.move(successor, file);
    }

    private void keepOld(int version, Optional<String> damage, List<Row> rows) throws IOException {
        Path kept = damage.isPresent() ? folder.setAside(file) : beside(file, ".v" + version);
        for (String part : List.of("-wal", "-shm", "")) {
            if (Files.exists(beside(file, part))) {
                Files.move(beside(file, part), beside(kept, part), StandardCopyOption.REPLACE_EXISTING);
            }
        }
        long jobs = rows.stream()
                .filter(row -> row.kind() == Row.Kind.INFO)
                .distinct()
                .count();
        if (damage.isPresent()) {
            LOG.error(
                    "{} is damaged: {}. It is kept as {}, and {} jobs were saved from it",
                    file,
                    damage.get(),
                    kept,
                    jobs);
        } else {
            LOG.info(
                    "{} now has version {}, with all its {} jobs. The old file is {}",
                    file,
                    JobStore.VERSION,
                    jobs,
                    kept);
        }
    }

    private static Path beside(Path file, String ending) {
        return file.resolveSibling(file.getFileName() + ending);
    }
}
