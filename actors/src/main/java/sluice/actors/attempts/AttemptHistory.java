package sluice.actors.attempts;

import java.util.List;

/** What a job store held of a job when its gateway started. An attempt that is still open died with that gateway. */
public record AttemptHistory(List<PartitionProof> proofs, List<AttemptRecord> attempts) {
    public static final AttemptHistory NONE = new AttemptHistory(List.of(), List.of());
}
