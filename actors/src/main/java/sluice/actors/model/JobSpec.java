package sluice.actors.model;

import java.util.Comparator;

/**
 * All that scheduling knows of a job.
 *
 * @param id unique across gateways
 * @param keyId names the verifying key, so that only nodes with matching parameters get the job; empty matches any
 * @param owner whom it is proved for. Jobs of one rank take turns by owner
 * @param acceptedAt milliseconds since 1970, used only to order jobs
 */
public record JobSpec(
        String id,
        String circuit,
        WorkClass work,
        String keyId,
        int partitions,
        Rank rank,
        long owner,
        long acceptedAt) {
    /** More urgent first, whatever the age. */
    public static final Comparator<JobSpec> BY_RANK =
            Comparator.comparing(JobSpec::work).thenComparing(JobSpec::rank);

    public static final Comparator<JobSpec> BY_AGE =
            Comparator.comparingLong(JobSpec::acceptedAt).thenComparing(JobSpec::id);

    public static final Comparator<JobSpec> BY_URGENCY = BY_RANK.thenComparing(BY_AGE);
}
