package sluice.gateway.jobs;

import sluice.filecoin.ProofKind;

/**
 * What one gateway did for one miner's jobs of one kind that ended on one day.
 *
 * @param day in UTC, such as {@code 2026-03-01}
 * @param miner such as {@code f01000}, or {@link #OTHER_MINERS}
 * @param cardMillis the devices' time for the partitions that were proved, even if their job then failed or was cancelled
 */
public record Usage(String day, String miner, ProofKind kind, long proofs, long failures, long cardMillis) {
    /** Stands for all the miners beyond a limit. */
    public static final String OTHER_MINERS = "other";

    public Usage plus(Usage more) {
        return new Usage(
                day, miner, kind, proofs + more.proofs, failures + more.failures, cardMillis + more.cardMillis);
    }
}
