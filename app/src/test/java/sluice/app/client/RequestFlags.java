package sluice.app.client;

import cuzk.v1.ProveRequest;
import cuzk.v1.SubmitProofRequest;
import sluice.filecoin.CircuitId;
import sluice.filecoin.RegisteredProof;
import sluice.filecoin.fixture.Fixtures;
import sluice.filecoin.request.ProofRequest;
import sluice.gateway.cuzk.EngineClient;

/** Real PoSt requests, and their gRPC messages. */
public final class RequestFlags {
    static final CircuitId WINDOW = CircuitId.parse("wpost-2k");

    private RequestFlags() {}

    public static ProofRequest window(long seed, int partitions) {
        return Fixtures.create(RegisteredProof.usual(WINDOW), seed, partitions * WINDOW.sectors());
    }

    public static SubmitProofRequest submit(String id, ProofRequest request) {
        return EngineClient.message(request).toBuilder().setRequestId(id).build();
    }

    public static ProveRequest prove(String id, ProofRequest request) {
        return ProveRequest.newBuilder().setSubmit(submit(id, request)).build();
    }
}
