package sluice.gateway.lotus;

import com.google.common.collect.Comparators;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sluice.actors.attempts.Diagnosis;
import sluice.filecoin.ProofKind;
import sluice.filecoin.RegisteredProof;
import sluice.filecoin.request.Payload;
import sluice.filecoin.request.ProofRequest;
import sluice.gateway.ProvingService;
import sluice.gateway.Ticket;
import sluice.gateway.jobs.Arrival;
import sluice.gateway.jobs.JobResult;
import sluice.gateway.jobs.Submission;
import sluice.gateway.lotus.miner.MinerStorage;
import sluice.gateway.lotus.miner.StorageWatch;
import sluice.gateway.lotus.miner.VanillaFetch;
import sluice.gateway.lotus.miner.WorkerTypes.PostProof;
import sluice.gateway.lotus.miner.WorkerTypes.SectorChallenge;
import sluice.gateway.lotus.miner.WorkerTypes.SectorId;
import sluice.gateway.lotus.miner.WorkerTypes.WindowPostResult;
import sluice.gateway.lotus.port.RpcCall;
import sluice.gateway.lotus.port.RpcRefusal;
import sluice.groth16.SluiceException;

/**
 * One kind of PoSt: the vanilla proofs are fetched, proved, and answered on the call. A miner does not prove for itself
 * while it has a worker, however often that fails. So after two failures in a row this stands back for a while.
 */
final class PostCalls implements TaskRunner {
    private static final Logger LOG = LoggerFactory.getLogger(PostCalls.class);
    private static final byte[] NONE = new byte[0];

    /** A deadline is open for 30 minutes, which must leave the miner time for a try of its own. */
    private static final Duration WINDOW_LIMIT = Duration.ofMinutes(15);

    /** An epoch. */
    private static final Duration WINNING_LIMIT = Duration.ofSeconds(30);

    private static final int FAILURES_BEFORE_REST = 2;
    private static final int MOST_FAULTS_LOGGED = 20;

    private record Challenge(
            ProofKind kind,
            RegisteredProof type,
            long miner,
            List<SectorChallenge> sectors,
            int partition,
            @SuppressWarnings("ArrayRecordComponent") byte[] randomness) {
        Arrival arrival() {
            return new Arrival(
                    kind,
                    miner,
                    sectors.stream()
                            .map(sector -> new Arrival.Sector(
                                    sector.sectorNumber(), sector.sealedCid().text()))
                            .toList());
        }
    }

    private final MinerStorage storage;
    private final StorageWatch watch;
    private final ProvingService service;
    private final LotusSettings settings;
    private final Pace pace;

    /** Each holds up to 59 MB of vanilla proofs. A miner sends three partitions at once. */
    private final Semaphore calls = new Semaphore(8, true);

    private int failures;
    private long lastFailedAt;
    private String lastFailure = "";

    PostCalls(MinerStorage storage, StorageWatch watch, ProvingService service, LotusSettings settings, Pace pace) {
        this.storage = storage;
        this.watch = watch;
        this.service = service;
        this.settings = settings;
        this.pace = pace;
    }

    @Override
    public Object run(LotusTask task, RpcCall call) throws InterruptedException {
        Challenge challenge = read(task.kind(), call);
        service.announce(challenge.arrival());
        calls.acquire();
        WindowPostResult result;
        try {
            result = prove(challenge);
            succeeded();
        } catch (SluiceException e) {
            LOG.warn("{} for miner {} failed: {}", task.kind().title(), challenge.miner(), e.getMessage());
            failed(String.valueOf(e.getMessage()));
            throw e;
        } finally {
            calls.release();
        }
        if (task == LotusTask.WPOST) {
            return result;
        } else if (!result.skipped().isEmpty()) {
            throw new SluiceException("sector " + result.skipped().getFirst().number() + " is missing or damaged");
        }
        return List.of(result.proof());
    }

    @Override
    public synchronized Optional<String> obstacle() {
        boolean resting = failures >= FAILURES_BEFORE_REST
                && System.nanoTime() - lastFailedAt < pace.rest().toNanos();
        return resting ? Optional.of("it has failed twice in a row: " + lastFailure) : watch.obstacle();
    }

    private synchronized void succeeded() {
        failures = 0;
    }

    private synchronized void failed(String why) {
        failures++;
        lastFailedAt = System.nanoTime();
        lastFailure = why;
    }

    private static Challenge read(ProofKind kind, RpcCall call) {
        boolean window = kind == ProofKind.WINDOW_POST;
        call.requireParams(window ? 5 : 4);
        RegisteredProof type = call.param(0, Long.class, number -> RegisteredProof.of(kind, number));
        List<SectorChallenge> sectors = call.listParam(2, SectorChallenge[].class);
        int most = window ? type.circuit().sectors() : 1;
        long distinct =
                sectors.stream().map(SectorChallenge::sectorNumber).distinct().count();
        if (sectors.isEmpty() || sectors.size() > most || distinct < sectors.size()) {
            throw RpcRefusal.invalidParams("a %s takes 1 to %d sectors, each once".formatted(type.circuit(), most));
        }
        return new Challenge(
                kind,
                type,
                call.param(1, Long.class),
                sectors,
                window ? call.param(3, Integer.class) : 0,
                call.param(window ? 4 : 3, byte[].class));
    }

    private WindowPostResult prove(Challenge challenge) throws InterruptedException {
        Duration limit = challenge.kind() == ProofKind.WINDOW_POST ? WINDOW_LIMIT : WINNING_LIMIT;
        long deadline = System.nanoTime() + limit.toNanos();
        // A copy that hangs must leave time for the next.
        Duration read = Comparators.min(settings.readTimeout(), limit.dividedBy(2));
        var limits = new VanillaFetch.Limits(settings.parallelReads(), read, limit);
        VanillaFetch.Fetched fetched =
                new VanillaFetch(storage, challenge.type(), challenge.miner(), limits).run(challenge.sectors());
        fetched.faults().entrySet().stream()
                .limit(MOST_FAULTS_LOGGED)
                .forEach(fault -> LOG.warn(
                        "Sector {} of miner {} is faulty: {}", fault.getKey(), challenge.miner(), fault.getValue()));
        if (!fetched.faults().isEmpty()) {
            return skip(challenge, List.copyOf(fetched.faults().keySet()));
        }
        JobResult result = await(challenge, fetched.proofs(), deadline);
        Diagnosis diagnosis = result.diagnosis();
        if (diagnosis != null && !diagnosis.faultySectors().isEmpty()) {
            return skip(challenge, diagnosis.faultySectors());
        }
        return new WindowPostResult(new PostProof(challenge.type().number(), result.proofOrThrow()), List.of());
    }

    /** The miner calls again without these. It would not use a proof of the rest, whose partitions may then change. */
    private static WindowPostResult skip(Challenge challenge, List<Long> sectors) {
        LOG.warn("{} for miner {} skips these sectors: {}", challenge.kind().title(), challenge.miner(), sectors);
        return new WindowPostResult(
                new PostProof(challenge.type().number(), NONE),
                sectors.stream()
                        .map(number -> new SectorId(challenge.miner(), number))
                        .toList());
    }

    private JobResult await(Challenge challenge, List<byte[]> proofs, long deadline) throws InterruptedException {
        var request = new ProofRequest(
                challenge.kind(),
                challenge.type().number(),
                challenge.miner(),
                0,
                challenge.partition(),
                challenge.randomness(),
                NONE,
                NONE,
                NONE,
                new Payload.Entries(proofs));
        String name = "lotus-" + challenge.kind().id() + "-" + challenge.miner() + "-" + challenge.partition();
        // The miner paces its own retries, so it has no patience for a failure that is held back as Curio's are.
        Ticket ticket = service.submit(Submission.of(name, request).within(Optional.of(Duration.ZERO)));
        try {
            return ticket.result().get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
        } catch (TimeoutException | ExecutionException e) {
            ticket.abandon();
            throw new SluiceException("job " + ticket.jobId() + " was not proved in time", e);
        }
    }
}
