package sluice.actors.model;

/**
 * The protocol's intervals, in milliseconds. Every node of a cluster should use the same.
 *
 * @param tick between absolute reports, and between repeats of anything unanswered
 * @param silence after which a peer is taken to be unreachable, and the credits held for it return
 * @param stall the longest that a GPU slot waits for its witness
 * @param tombstone how long an ended attempt is remembered, so that a late message cannot start it again
 */
public record Timing(long tick, long silence, long stall, long tombstone) {
    public static final Timing DEFAULT = new Timing(1_000, 7_000, 600_000, 120_000);
}
