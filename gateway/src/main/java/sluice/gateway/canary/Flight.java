package sluice.gateway.canary;

import com.google.common.base.Throwables;
import cuzk.v1.AwaitProofResponse;
import cuzk.v1.ProveRequest;
import cuzk.v1.ProveResponse;
import cuzk.v1.ProvingEngineGrpc;
import io.grpc.Status;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import sluice.actors.attempts.AttemptTimes;
import sluice.actors.host.Threads;
import sluice.actors.model.Resident;
import sluice.actors.protocol.Status.GpuStatus;
import sluice.filecoin.CircuitId;
import sluice.filecoin.ProofKind;
import sluice.filecoin.RegisteredProof;
import sluice.filecoin.fixture.Fixtures;
import sluice.gateway.ProvingService;
import sluice.gateway.cuzk.EngineClient;
import sluice.gateway.jobs.JobInfo;
import sluice.gateway.jobs.JobResult;
import sluice.gateway.jobs.JobView;
import sluice.gateway.jobs.Readiness;

/** One canary: a {@code Prove} call with a request that nobody has seen before, watched until it ends or must make way. */
final class Flight {
    private static final long LOOK_MILLIS = 200;

    enum Verdict {
        PASSED,
        FAILED,
        /** It says nothing of the provers. */
        GAVE_WAY
    }

    /** @param reason empty if it passed */
    record Ending(Verdict verdict, String reason, long costMillis) {}

    private final CircuitId circuit;
    private final ProvingService service;
    private final Supplier<List<GpuStatus>> devices;
    private final BooleanSupplier upstreamHasPost;
    private final String requestId = JobInfo.CANARY_PREFIX + UUID.randomUUID();
    private final long start = System.nanoTime();

    /** By device, what was loaded before the call. */
    private final Map<String, List<Resident>> loaded = new HashMap<>();

    /** By device and circuit, the time to load again what has been evicted since. */
    private final Map<String, Long> reloads = new HashMap<>();

    private Optional<JobView> job = Optional.empty();

    Flight(
            CircuitId circuit,
            ProvingService service,
            Supplier<List<GpuStatus>> devices,
            BooleanSupplier upstreamHasPost) {
        this.circuit = circuit;
        this.service = service;
        this.devices = devices;
        this.upstreamHasPost = upstreamHasPost;
    }

    /** A real one that took longer would lose its block, or count as late. */
    static Duration limit(ProofKind kind) {
        return kind == ProofKind.WINNING_POST ? Duration.ofSeconds(30) : Duration.ofMinutes(10);
    }

    /** It blocks. However it returns, the call has ended, and its job is cancelled with that. */
    Ending run(EngineClient client, Duration limit) throws InterruptedException {
        devices.get().forEach(device -> loaded.put(device.name(), device.resident()));
        Future<ProveResponse> call = ProvingEngineGrpc.newFutureStub(client.channel())
                .withDeadlineAfter(limit.toMillis(), TimeUnit.MILLISECONDS)
                .prove(request());
        try {
            while (true) {
                try {
                    return judge(call.get(LOOK_MILLIS, TimeUnit.MILLISECONDS).getResult());
                } catch (TimeoutException _) {
                    Optional<String> inTheWay = look();
                    if (inTheWay.isPresent()) {
                        return end(Verdict.GAVE_WAY, inTheWay.get());
                    }
                } catch (ExecutionException e) {
                    return end(Verdict.FAILED, describe(e, limit));
                }
            }
        } finally {
            call.cancel(true);
        }
    }

    /** One sector is padded to a whole partition, so it needs all the parameters, and takes no time to send or check. */
    private ProveRequest request() {
        var fixture = Fixtures.create(
                RegisteredProof.usual(circuit), ThreadLocalRandom.current().nextLong(), 1);
        return ProveRequest.newBuilder()
                .setSubmit(EngineClient.message(fixture).toBuilder().setRequestId(requestId))
                .build();
    }

    /** The Finalizer has verified its job's proof, so the answer is right if it is that very proof. */
    private Ending judge(AwaitProofResponse answer) {
        job = service.job(answer.getJobId()).filter(this::isOwn);
        Optional<JobResult> result = job.flatMap(JobView::result);
        if (result.isEmpty()
                || !Arrays.equals(result.get().proof(), answer.getProof().toByteArray())) {
            return end(Verdict.FAILED, "something other than this gateway answers at its address");
        }
        return switch (result.get().outcome()) {
            case COMPLETED -> end(Verdict.PASSED, "");
            case FAILED -> end(Verdict.FAILED, result.get().error());
            case CANCELLED -> end(Verdict.GAVE_WAY, result.get().error());
        };
    }

    /** Why it must stop, if it must. The gateway's actor cancels it for a PoSt of its own, and sees no other. */
    private Optional<String> look() {
        job = service.unfinishedJobs().stream().filter(this::isOwn).findAny().or(() -> job);
        noteEvictions();
        if (upstreamHasPost.getAsBoolean()) {
            return Optional.of("it made way for a PoSt at the upstream");
        }
        String id = job.map(own -> own.info().id()).orElse("");
        for (GpuStatus device : devices.get()) {
            if (device.held().stream().noneMatch(held -> held.attempt().job().equals(id))) {
                continue;
            }
            if (!device.offer().mode().takes(JobInfo.workOf(circuit.kind()))) {
                return Optional.of("it left " + device.name() + ", which is going out of service");
            } else if (device.held().stream()
                    .anyMatch(
                            held -> Canary.isPost(held) && !held.attempt().job().equals(id))) {
                return Optional.of("it made way for another gateway's PoSt");
            }
        }
        return Optional.empty();
    }

    private void noteEvictions() {
        for (GpuStatus device : devices.get()) {
            for (Resident before : loaded.getOrDefault(device.name(), List.of())) {
                if (device.resident().stream().noneMatch(now -> now.circuit().equals(before.circuit()))) {
                    reloads.put(device.name() + " " + before.circuit(), before.loadMillis());
                }
            }
        }
    }

    private String describe(ExecutionException failure, Duration limit) {
        Status status = Status.fromThrowable(failure);
        if (status.getCode() == Status.Code.DEADLINE_EXCEEDED) {
            return "it had no proof after " + limit.toSeconds() + " s"
                    + service.readiness()
                            .flatMap(all -> Readiness.find(all, circuit.toString()))
                            .flatMap(Readiness::obstacle)
                            .map(why -> ": " + why)
                            .orElse("");
        }
        return status.getCode() == Status.Code.UNAVAILABLE
                ? "the gateway's own port cannot be reached: "
                        + Throwables.getRootCause(failure).getMessage()
                : "the gateway's own port answered " + status.getCode() + ": " + status.getDescription();
    }

    /** Its cost runs from its first attempt, since waiting in a queue takes nothing from a device. */
    private Ending end(Verdict verdict, String reason) {
        noteEvictions();
        long now = System.currentTimeMillis();
        long began = job.stream()
                .flatMap(own -> own.attemptTimes().values().stream())
                .mapToLong(AttemptTimes::startedAt)
                .min()
                .orElse(now);
        long reloading = reloads.values().stream().mapToLong(Long::longValue).sum();
        return new Ending(verdict, reason, Math.clamp(now - began, 0, Threads.millisSince(start)) + reloading);
    }

    private boolean isOwn(JobView candidate) {
        return candidate.info().requestId().equals(requestId);
    }
}
