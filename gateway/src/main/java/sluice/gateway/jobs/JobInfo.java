package sluice.gateway.jobs;

import sluice.filecoin.ProofKind;

/**
 * What is fixed about a job when it is accepted.
 *
 * @param id unique, unlike the caller's {@code requestId}
 * @param digest the SHA-256 of the request's content
 * @param circuit such as {@code porep-32g}; empty if the request names none that exists
 * @param spoolBytes its share of the spool limit: the request and its partitions' inputs
 * @param acceptedAt milliseconds since 1970
 */
public record JobInfo(
        String id,
        String requestId,
        String digest,
        ProofKind kind,
        String circuit,
        int partitions,
        long miner,
        long sector,
        Priority priority,
        boolean blinded,
        long spoolBytes,
        long acceptedAt) {

    /** Whether Curio proves it for a Snark Market customer. */
    public boolean market() {
        return requestId.startsWith("ps-");
    }

    /** Equal for submissions that are the same job. One without a name equals no other. */
    public String identity() {
        return requestId.isEmpty() ? id : digest + '/' + blinded + '/' + requestId;
    }
}
