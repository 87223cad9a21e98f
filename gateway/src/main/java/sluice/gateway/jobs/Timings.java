package sluice.gateway.jobs;

/**
 * Where a job's time went, in milliseconds. Stages that run for each partition are summed over partitions, so together
 * they can exceed the total.
 *
 * @param checkMs parsing the request and checking its vanilla proofs
 * @param queueMs from acceptance until the first partition started, less the check
 * @param loadMs waiting for parameters to load
 * @param finalizeMs blinding, assembly and the pairing check
 * @param totalMs from acceptance to the end
 */
public record Timings(
        long checkMs, long queueMs, long loadMs, long synthesisMs, long proveMs, long finalizeMs, long totalMs) {
    public static final Timings NONE = new Timings(0, 0, 0, 0, 0, 0, 0);
}
