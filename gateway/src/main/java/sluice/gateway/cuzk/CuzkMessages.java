package sluice.gateway.cuzk;

import com.google.common.collect.Lists;
import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import cuzk.v1.AwaitProofResponse;
import cuzk.v1.SubmitProofRequest;
import io.grpc.Status;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Optional;
import sluice.filecoin.ProofKind;
import sluice.filecoin.request.Payload;
import sluice.filecoin.request.ProofRequest;
import sluice.filecoin.vanilla.SectorProof;
import sluice.gateway.jobs.Arrival;
import sluice.gateway.jobs.JobResult;
import sluice.gateway.jobs.Priority;
import sluice.gateway.jobs.Submission;

/** Translates between cuzk's messages and Sluice's own types. */
public final class CuzkMessages {
    public static final int MAX_REQUEST_ID_BYTES = 512;

    /** Curio starts the ids of Snark Market jobs so, and marks them in no other way. */
    private static final String MARKET_PREFIX = "ps-";

    private CuzkMessages() {}

    /** Throws INVALID_ARGUMENT only where no job can be made. Any other fault is found later, and fails the job. */
    public static Submission submission(SubmitProofRequest message) {
        if (message.getRequestIdBytes().size() > MAX_REQUEST_ID_BYTES) {
            throw invalid("request_id is longer than " + MAX_REQUEST_ID_BYTES + " bytes");
        }
        ProofKind kind = kind(message.getProofKindValue())
                .orElseThrow(() -> invalid("proof_kind is " + message.getProofKindValue() + ", and must be 1 to 4"));
        // Both forms read straight from the message, so that a large payload is not copied.
        Payload payload = kind == ProofKind.POREP
                ? new Payload.C1(message.getVanillaProof()::newInput)
                : new Payload.Entries(Lists.transform(message.getVanillaProofsList(), ByteString::toByteArray));
        var request = new ProofRequest(
                kind,
                message.getRegisteredProof(),
                message.getMinerId(),
                message.getSectorNumber(),
                message.getPartitionIndex(),
                message.getRandomness().toByteArray(),
                message.getCommROld().toByteArray(),
                message.getCommRNew().toByteArray(),
                message.getCommDNew().toByteArray(),
                payload);
        return new Submission(message.getRequestId(), request, priority(message, kind), true)
                .forMarket(message.getRequestId().startsWith(MARKET_PREFIX));
    }

    /** Empty for sealing. Only the head of each vanilla proof is read. */
    static Optional<Arrival> arrival(SubmitProofRequest message) {
        return kind(message.getProofKindValue())
                .filter(ProofKind::isPost)
                .map(kind -> new Arrival(
                        kind,
                        message.getMinerId(),
                        message.getVanillaProofsList().stream()
                                .filter(entry -> entry.size() >= SectorProof.HEAD_BYTES)
                                .map(entry -> entry.substring(0, SectorProof.HEAD_BYTES)
                                        .toByteArray())
                                .map(head ->
                                        Arrival.Sector.of(SectorProof.readNumber(head), SectorProof.readCommR(head)))
                                .toList()));
    }

    static Optional<ProofKind> kind(int number) {
        return Arrays.stream(ProofKind.values())
                .filter(kind -> wire(kind).getNumber() == number)
                .findFirst();
    }

    private static cuzk.v1.ProofKind wire(ProofKind kind) {
        return switch (kind) {
            case POREP -> cuzk.v1.ProofKind.POREP_SEAL_COMMIT;
            case SNAP -> cuzk.v1.ProofKind.SNAP_DEALS_UPDATE;
            case WINDOW_POST -> cuzk.v1.ProofKind.WINDOW_POST_PARTITION;
            case WINNING_POST -> cuzk.v1.ProofKind.WINNING_POST;
        };
    }

    private static Priority priority(SubmitProofRequest message, ProofKind kind) {
        return switch (message.getPriority()) {
            case PRIORITY_UNSPECIFIED -> Priority.usualFor(kind);
            case LOW -> Priority.LOW;
            case NORMAL, UNRECOGNIZED -> Priority.NORMAL;
            case HIGH -> Priority.HIGH;
            case CRITICAL -> Priority.CRITICAL;
        };
    }

    static RuntimeException invalid(String reason) {
        return Status.INVALID_ARGUMENT.withDescription(reason).asRuntimeException();
    }

    /** The message for a request, without an id and with the priority left to the server. */
    static SubmitProofRequest message(ProofRequest request) {
        var message = SubmitProofRequest.newBuilder()
                .setProofKind(wire(request.kind()))
                .setRegisteredProof(request.registeredProof())
                .setMinerId(request.minerId())
                .setSectorNumber(request.sectorNumber())
                .setPartitionIndex(request.partitionIndex())
                .setRandomness(ByteString.copyFrom(request.randomness()))
                .setCommROld(ByteString.copyFrom(request.commROld()))
                .setCommRNew(ByteString.copyFrom(request.commRNew()))
                .setCommDNew(ByteString.copyFrom(request.commDNew()));
        switch (request.payload()) {
            case Payload.C1 document -> message.setVanillaProof(read(document));
            case Payload.Entries list ->
                list.entries().forEach(entry -> message.addVanillaProofs(UnsafeByteOperations.unsafeWrap(entry)));
        }
        return message.build();
    }

    private static ByteString read(Payload.C1 document) {
        try (InputStream in = document.source().open()) {
            return ByteString.readFrom(in);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static AwaitProofResponse response(JobResult result) {
        return AwaitProofResponse.newBuilder()
                .setJobId(result.jobId())
                .setStatus(
                        switch (result.outcome()) {
                            case COMPLETED -> AwaitProofResponse.Status.COMPLETED;
                            case FAILED -> AwaitProofResponse.Status.FAILED;
                            case CANCELLED -> AwaitProofResponse.Status.CANCELLED;
                        })
                .setProof(ByteString.copyFrom(result.proof()))
                .setErrorMessage(result.error())
                .setQueueWaitMs(result.timings().queueMs())
                .setSrsLoadMs(result.timings().loadMs())
                .setSynthesisMs(result.timings().synthesisMs())
                .setGpuComputeMs(result.timings().proveMs())
                .setTotalMs(result.timings().totalMs())
                .build();
    }
}
