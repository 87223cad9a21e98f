package sluice.simulator;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import sluice.actors.attempts.AttemptHistory;
import sluice.actors.attempts.AttemptRecord;
import sluice.actors.attempts.PartitionProof;
import sluice.actors.model.AttemptId;
import sluice.actors.model.JobSpec;

/** A gateway's job store, which survives its crashes. */
final class Disk {
    /** An accepted job that has not ended. */
    static final class Entry {
        final JobSpec spec;
        final Map<AttemptId, AttemptRecord> attempts = new LinkedHashMap<>();
        final List<PartitionProof> proofs = new ArrayList<>();

        Entry(JobSpec spec) {
            this.spec = spec;
        }

        AttemptHistory history() {
            return new AttemptHistory(List.copyOf(proofs), List.copyOf(attempts.values()));
        }
    }

    final Map<String, Entry> jobs = new LinkedHashMap<>();

    /** A write for a job that has ended does nothing. */
    void write(String job, Consumer<Entry> change) {
        Entry entry = jobs.get(job);
        if (entry != null) {
            change.accept(entry);
        }
    }
}
