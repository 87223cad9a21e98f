package sluice.actors.vitals;

import org.jspecify.annotations.Nullable;

/**
 * One actor's figures at one moment. Totals count from the start of its present life.
 *
 * @param life differs from that of any earlier actor at this path
 * @param party the cluster-wide name of its host, or empty
 * @param delayMillis how long it has been on its present message, or has left the next one waiting
 */
public record Reading(
        String path,
        int life,
        String party,
        boolean stopped,
        int mailbox,
        long handled,
        long handlingNanos,
        long delayMillis,
        @Nullable Failure lastFailure) {}
