package sluice.actors.attempts;

import java.util.List;

/**
 * Why a job failed, in a form that programs can read. It is stored with the job's result.
 *
 * @param faultySectors the sectors of a PoSt whose vanilla proofs do not hold, unsigned and rising
 */
public record Diagnosis(Cause cause, List<Long> faultySectors) {
    public enum Cause {
        /** The request cannot be proved anywhere. */
        REQUEST,
        FAULTY_SECTORS,
        /** The gateway cannot read the circuit's verifying key. */
        VERIFYING_KEY,
        /** No node has the parameters, the memory and the leave to serve the circuit. */
        UNSERVED,
        /** Its proofs kept failing the pairing check. */
        PAIRING,
        /** Nodes died with it in flight. */
        DEATHS,
        /** A partition used up its attempts. */
        ATTEMPTS,
        /** The gateway's own disk or code failed. */
        GATEWAY
    }

    public static Diagnosis of(Cause cause) {
        return new Diagnosis(cause, List.of());
    }
}
