package sluice.simulator.world;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import sluice.actors.attempts.AttemptHistory;
import sluice.actors.attempts.AttemptRecord;
import sluice.actors.attempts.PartitionProof;
import sluice.actors.model.AttemptId;
import sluice.actors.model.Ending;
import sluice.actors.model.JobSpec;

/** A gateway's job store, which survives its crashes. */
public final class Disk {
    /** An accepted job that has not ended. */
    public static final class Entry {
        public final JobSpec spec;
        final Map<AttemptId, AttemptRecord> attempts = new LinkedHashMap<>();
        final List<PartitionProof> proofs = new ArrayList<>();

        Entry(JobSpec spec) {
            this.spec = spec;
        }

        public AttemptHistory history() {
            return new AttemptHistory(List.copyOf(proofs), List.copyOf(attempts.values()));
        }
    }

    public final Map<String, Entry> jobs = new LinkedHashMap<>();

    /** Gives every open attempt an ending, as a gateway does when it starts and when it stops in good order. */
    void endOpenAttempts(Ending ending) {
        for (Entry job : jobs.values()) {
            job.attempts.replaceAll((id, record) ->
                    record.ending() == null ? new AttemptRecord(id, record.gpu(), record.synth(), ending, "") : record);
        }
    }

    /** A write for a job that has ended does nothing. */
    void write(String job, Consumer<Entry> change) {
        Entry entry = jobs.get(job);
        if (entry != null) {
            change.accept(entry);
        }
    }
}
