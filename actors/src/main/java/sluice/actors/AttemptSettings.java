package sluice.actors;

import sluice.actors.attempts.AttemptPolicy;

/**
 * How a gateway drives its jobs.
 *
 * @param threads for each class of work: that many read inputs, and that many check proofs
 */
public record AttemptSettings(AttemptPolicy policy, int threads) {
    public static final AttemptSettings DEFAULT = new AttemptSettings(AttemptPolicy.DEFAULT, 2);
}
