package sluice.gateway.cuzk;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import cuzk.v1.ProofKind;
import cuzk.v1.ProveRequest;
import cuzk.v1.ProvingEngineGrpc;
import cuzk.v1.ProvingEngineGrpc.ProvingEngineBlockingStub;
import cuzk.v1.SubmitProofRequest;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import sluice.gateway.IdleGateway;

/** What the gRPC tests share. */
final class Calls {
    static final Endpoint ANY_PORT = new Endpoint.Tcp("127.0.0.1", 0);
    static final String PROVE = ProvingEngineGrpc.getProveMethod().getFullMethodName();
    static final String SUBMIT = ProvingEngineGrpc.getSubmitProofMethod().getFullMethodName();
    static final String HEALTH = "grpc.health.v1.Health/Check";

    private Calls() {}

    static ProvingEngineBlockingStub engine(EngineClient client) {
        return ProvingEngineGrpc.newBlockingStub(client.channel());
    }

    static SubmitProofRequest fixture(String id, String circuit) {
        return EngineClient.message(IdleGateway.fixture(circuit, 1)).toBuilder()
                .setRequestId(id)
                .build();
    }

    static SubmitProofRequest zeros(ProofKind kind, int bytes) {
        ByteString payload = UnsafeByteOperations.unsafeWrap(new byte[bytes]);
        var request = SubmitProofRequest.newBuilder().setProofKind(kind).setRegisteredProof(10);
        return (kind == ProofKind.POREP_SEAL_COMMIT
                        ? request.setVanillaProof(payload)
                        : request.addVanillaProofs(payload))
                .build();
    }

    static ProveRequest prove(SubmitProofRequest submit) {
        return ProveRequest.newBuilder().setSubmit(submit).build();
    }

    static void assertRefused(Status.Code code, String reason, ThrowingCallable call) {
        assertThatThrownBy(call)
                .isInstanceOf(StatusRuntimeException.class)
                .hasMessageStartingWith(code.name())
                .hasMessageContaining(reason);
    }
}
