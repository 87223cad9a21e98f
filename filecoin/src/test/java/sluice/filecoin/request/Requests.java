package sluice.filecoin.request;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.ArrayList;
import java.util.List;
import sluice.groth16.SluiceException;

/** Ways to spoil a request. */
final class Requests {
    private Requests() {}

    /** The refusal's message, which must be one line. */
    static String refusal(ProofRequest request) {
        String message = assertThrows(SluiceException.class, () -> CheckedRequest.check(request))
                .getMessage();
        assertThat(message).hasLineCount(1);
        return message;
    }

    /** A copy of the entries that may be changed. */
    static List<byte[]> entries(ProofRequest request) {
        return new ArrayList<>(((Payload.Entries) request.payload())
                .entries().stream().map(byte[]::clone).toList());
    }

    static ProofRequest withEntries(ProofRequest request, List<byte[]> entries) {
        return withPayload(request, new Payload.Entries(entries));
    }

    static ProofRequest withPayload(ProofRequest r, Payload payload) {
        return new ProofRequest(
                r.kind(),
                r.registeredProof(),
                r.minerId(),
                r.sectorNumber(),
                r.partitionIndex(),
                r.randomness(),
                r.commROld(),
                r.commRNew(),
                r.commDNew(),
                payload);
    }

    static ProofRequest withNumbers(ProofRequest r, long type, long miner, long sector, int partition) {
        return new ProofRequest(
                r.kind(),
                type,
                miner,
                sector,
                partition,
                r.randomness(),
                r.commROld(),
                r.commRNew(),
                r.commDNew(),
                r.payload());
    }

    static ProofRequest withBytes(
            ProofRequest r, byte[] randomness, byte[] commROld, byte[] commRNew, byte[] commDNew) {
        return new ProofRequest(
                r.kind(),
                r.registeredProof(),
                r.minerId(),
                r.sectorNumber(),
                r.partitionIndex(),
                randomness,
                commROld,
                commRNew,
                commDNew,
                r.payload());
    }
}
