package sluice.gateway.lotus.miner;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import java.util.UUID;

/** The types of Lotus's worker API, from its package {@code storage/sealer/storiface}. */
@SuppressWarnings("ArrayRecordComponent") // Proofs are handed on and never compared.
public final class WorkerTypes {
    private WorkerTypes() {}

    public record Cid(@JsonProperty("/") String text) {}

    public record SectorId(long miner, long number) {}

    /** A sector, and the type of its seal. */
    public record SectorRef(@JsonProperty("ID") SectorId id, long proofType) {}

    public record CallId(
            SectorId sector, @JsonProperty("ID") UUID id) {}

    public record CallError(int code, String message) {
        public static final int UNKNOWN = 0;
        public static final int WORKER_RESTARTED = 101;
    }

    /**
     * What a PoSt asks of one sector.
     *
     * @param sealedCid comm_r as the chain has it
     * @param challenge the leaves to open
     * @param update whether the sector has had a SnapDeals update, and so lives in other files
     */
    public record SectorChallenge(
            long sealProof,
            long sectorNumber,
            @JsonProperty("SealedCID") Cid sealedCid,
            List<Long> challenge,
            boolean update) {}

    public record PostProof(@JsonProperty("PoStProof") long type, byte[] proofBytes) {}

    /** Lotus uses the proof only if nothing was skipped. */
    public record WindowPostResult(
            @JsonProperty("PoStProofs") PostProof proof, List<SectorId> skipped) {}
}
