package sluice.actors;

import sluice.actors.jobs.JobPolicy;

/**
 * How a gateway drives its jobs.
 *
 * @param threads for each class of work: that many read inputs, and that many check proofs
 */
public record DispatcherSettings(JobPolicy policy, int threads) {
    public static final DispatcherSettings DEFAULT = new DispatcherSettings(JobPolicy.DEFAULT, 2);
}
