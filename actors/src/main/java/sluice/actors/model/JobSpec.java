package sluice.actors.model;

import java.util.Comparator;
import java.util.Map;

/**
 * All that scheduling knows of a job.
 *
 * @param id unique across gateways
 * @param keyId names the verifying key, so that only nodes with matching parameters get the job; empty matches any
 * @param priority higher goes first, among jobs of one class and one side of {@code market}
 * @param market proved for a Snark Market customer, so it yields to the operator's own work
 * @param acceptedAt milliseconds since 1970, used only to order jobs
 */
public record JobSpec(
        String id,
        String circuit,
        String keyId,
        int partitions,
        int priority,
        boolean market,
        long miner,
        long acceptedAt) {
    /** More urgent first, whatever the age. */
    public static final Comparator<JobSpec> BY_RANK =
            Comparator.comparing(JobSpec::work).thenComparing(JobSpec::market).thenComparingInt(job -> -job.priority);

    public static final Comparator<JobSpec> BY_AGE =
            Comparator.comparingLong(JobSpec::acceptedAt).thenComparing(JobSpec::id);

    public static final Comparator<JobSpec> BY_URGENCY = BY_RANK.thenComparing(BY_AGE);

    public WorkClass work() {
        return WorkClass.of(circuit);
    }

    /** Whether a node that offers these circuits, each with its key id, can prove this job. */
    public boolean provableWith(Map<String, String> offers) {
        String offered = offers.get(circuit);
        return offered != null && (keyId.isEmpty() || offered.isEmpty() || offered.equals(keyId));
    }
}
