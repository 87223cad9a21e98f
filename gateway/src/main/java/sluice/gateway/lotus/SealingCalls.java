package sluice.gateway.lotus;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.io.ByteSource;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sluice.filecoin.CircuitId;
import sluice.filecoin.Commitment;
import sluice.filecoin.ProofKind;
import sluice.filecoin.RegisteredProof;
import sluice.filecoin.request.Payload;
import sluice.filecoin.request.ProofRequest;
import sluice.gateway.ProvingService;
import sluice.gateway.jobs.OwedAnswer;
import sluice.gateway.jobs.RefusedException;
import sluice.gateway.jobs.Submission;
import sluice.gateway.jobs.Trouble;
import sluice.gateway.lotus.miner.WorkerTypes.CallId;
import sluice.gateway.lotus.miner.WorkerTypes.Cid;
import sluice.gateway.lotus.miner.WorkerTypes.SectorId;
import sluice.gateway.lotus.miner.WorkerTypes.SectorRef;
import sluice.gateway.lotus.port.RpcCall;

/**
 * C2 and PR2. A call is acknowledged once it is stored, and its result is delivered later. A call that is not acknowledged
 * costs the sector all three of its tries, since Lotus's call tracker then fails every equal call until the miner restarts.
 * So one for which there is no room waits, and the miner is asked to send no more meanwhile.
 */
final class SealingCalls implements TaskRunner {
    private static final Logger LOG = LoggerFactory.getLogger(SealingCalls.class);
    private static final byte[] NONE = new byte[0];

    private final String miner;
    private final ProvingService service;
    private final Deliveries deliveries;
    private final Pace pace;
    private final LongSupplier mark;
    private final Map<CallId, String> waitingForRoom = new ConcurrentHashMap<>();
    private volatile boolean stopping;

    /** @param mark the first half of every call's id, by which this gateway knows its own after a loss of its store */
    SealingCalls(String miner, ProvingService service, Deliveries deliveries, Pace pace, LongSupplier mark) {
        this.miner = miner;
        this.service = service;
        this.deliveries = deliveries;
        this.pace = pace;
        this.mark = mark;
    }

    @Override
    public CallId run(LotusTask task, RpcCall call) throws InterruptedException {
        ProofRequest request = task == LotusTask.C2 ? commit(call) : update(call);
        var sector = new SectorId(request.minerId(), request.sectorNumber());
        var id = new CallId(sector, new UUID(mark.getAsLong(), UUID.randomUUID().getLeastSignificantBits()));
        var address = new ReturnAddress(miner, task, id);
        // The same name each time, so a miner that asks again after its restart joins the job that it began.
        String name = "lotus-" + task + "-" + sector.miner() + "-" + sector.number();
        Optional<String> job = store(Submission.of(name, request).owedTo(address.toString()), id);
        if (job.isPresent()) {
            deliveries.start(new OwedAnswer(job.get(), address.toString()), address);
        } else {
            deliveries.giveBack(task, id, "Sluice is stopping, and has no room to store this call");
        }
        return id;
    }

    @Override
    public Optional<String> obstacle() {
        return waitingForRoom.values().stream()
                .findAny()
                .or(() -> service.troubles().stream()
                        .filter(trouble -> trouble.kind() == Trouble.Kind.DISK_FULL)
                        .map(Trouble::detail)
                        .findAny());
    }

    /** The gateway is stopping, so a call that has no room must be answered before its connection is cut. */
    void stopWaiting() {
        stopping = true;
    }

    private Optional<String> store(Submission submission, CallId call) throws InterruptedException {
        try {
            while (true) {
                try {
                    return Optional.of(service.submit(submission).jobId());
                } catch (RefusedException e) {
                    if (stopping) {
                        return Optional.empty();
                    } else if (waitingForRoom.put(call, String.valueOf(e.getMessage())) == null) {
                        LOG.warn("{} waits for room: {}", submission.requestId(), e.getMessage());
                    }
                    Thread.sleep(pace.poll());
                }
            }
        } finally {
            waitingForRoom.remove(call);
        }
    }

    /** Lotus sends the base64 that {@code c1.json} has inside it. */
    private static ProofRequest commit(RpcCall call) {
        call.requireParams(2);
        SectorRef sector = call.param(0, SectorRef.class);
        SectorId id = sector.id();
        ByteSource c1 = ByteSource.concat(
                ByteSource.wrap(("{\"SectorNum\":" + id.number() + ",\"Phase1Out\":").getBytes(US_ASCII)),
                call.quotedString(1),
                ByteSource.wrap(new byte[] {'}'}));
        var payload = new Payload.C1(c1::openStream);
        return new ProofRequest(
                ProofKind.POREP, sector.proofType(), id.miner(), id.number(), 0, NONE, NONE, NONE, NONE, payload);
    }

    private static ProofRequest update(RpcCall call) {
        call.requireParams(5);
        SectorId id = call.param(0, SectorRef.class).id();
        return new ProofRequest(
                ProofKind.SNAP,
                call.param(0, SectorRef.class, SealingCalls::updateType),
                id.miner(),
                id.number(),
                0,
                NONE,
                call.param(1, Cid.class, cid -> Commitment.SEALED.parse(cid.text())),
                call.param(2, Cid.class, cid -> Commitment.SEALED.parse(cid.text())),
                call.param(3, Cid.class, cid -> Commitment.UNSEALED.parse(cid.text())),
                new Payload.Entries(call.listParam(4, byte[][].class)));
    }

    private static long updateType(SectorRef sector) {
        RegisteredProof seal = RegisteredProof.of(ProofKind.POREP, sector.proofType());
        return RegisteredProof.usual(new CircuitId(ProofKind.SNAP, seal.size())).number();
    }
}
