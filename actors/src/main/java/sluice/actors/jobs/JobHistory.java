package sluice.actors.jobs;

import java.util.List;

/** What a job store held of a job when its gateway started. An attempt that is still open died with that gateway. */
public record JobHistory(List<PartitionProof> proofs, List<AttemptRecord> attempts) {
    public static final JobHistory NONE = new JobHistory(List.of(), List.of());
}
