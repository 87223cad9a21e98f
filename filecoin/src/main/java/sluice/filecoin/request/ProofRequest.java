package sluice.filecoin.request;

import sluice.filecoin.CircuitId;
import sluice.filecoin.ProofKind;
import sluice.filecoin.RegisteredProof;

/**
 * A request as a client sends it, with nothing checked yet. Fields that its kind does not use are ignored, and may be
 * zero or empty. Miner and sector numbers are unsigned.
 *
 * @param registeredProof for PoRep it is ignored, since the payload names the type and cuzk-bench always sends 0
 * @param partitionIndex WindowPoSt: how many full partitions come before this request's first sector
 */
@SuppressWarnings("ArrayRecordComponent") // The bytes are the wire's, of any length; requests are never compared.
public record ProofRequest(
        ProofKind kind,
        long registeredProof,
        long minerId,
        long sectorNumber,
        int partitionIndex,
        byte[] randomness,
        byte[] commROld,
        byte[] commRNew,
        byte[] commDNew,
        Payload payload) {

    /**
     * The circuit, or a {@link sluice.groth16.SluiceException} that refuses the request. This is cheap: of a PoRep payload
     * it reads only as far as the proof type, which Rust and Go both put near the start.
     */
    public CircuitId circuit() {
        return RegisteredProof.of(kind, registeredProof).circuit();
    }

    /** How many partitions the proof will have. As cheap as {@link #circuit}. */
    public int partitions() {
        return circuit().partitions();
    }
}
