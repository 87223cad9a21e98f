package sluice.app.qualify;

import cuzk.v1.AwaitProofResponse;
import cuzk.v1.EvictSrsRequest;
import cuzk.v1.GetStatusRequest;
import cuzk.v1.PreloadSrsRequest;
import cuzk.v1.SubmitProofRequest;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import sluice.app.bench.PeakMemory;
import sluice.app.cli.Progress;
import sluice.app.cli.Stopwatch;
import sluice.app.client.Trial;
import sluice.filecoin.CircuitId;
import sluice.filecoin.ProofKind;
import sluice.filecoin.fixture.Fixtures;
import sluice.gateway.cuzk.EngineClient;
import sluice.groth16.SluiceException;
import sluice.simulator.Qualification.Figures;

/** Times one circuit on a service, calling as Curio does. The service verifies each proof before it answers. */
record Exercise(PrivateService service, CardMeters meters, CircuitId circuit, Progress progress) {
    /** They are sent in turn, each time under a new id. One can be 50 MB, so there are not as many as proofs. */
    private static final int REQUESTS = 3;

    /** Enough to keep a device's slots full. */
    private static final int CALLS_PER_DEVICE = 4;

    /** A first proof, one alone, and then {@code count} for each device with others waiting. */
    Figures run(int count, int devices, boolean prepared) throws IOException {
        List<SubmitProofRequest> requests = step(
                "making requests",
                () -> IntStream.rangeClosed(1, REQUESTS)
                        .parallel()
                        .mapToObj(seed -> EngineClient.message(Fixtures.create(circuit, seed)))
                        .toList());
        double load = step("loading parameters", this::load);
        Trial first = step("the first proof", () -> prove(requests.get(1)));
        Trial alone = step("one proof alone", () -> prove(requests.get(2)));

        int proofs = count * devices;
        double before = meters.joules();
        var watch = Stopwatch.start();
        List<Trial> queue = progress.during(
                circuit + ", " + proofs + " proofs queued",
                step -> service.watching(() -> queue(requests, proofs, CALLS_PER_DEVICE * devices, step)));
        double seconds = watch.seconds();
        double joules = meters.joules() - before;

        var figures = new Figures(
                prepared,
                circuit.partitions(),
                circuit.kind() == ProofKind.WINDOW_POST ? circuit.sectors() : 1,
                load,
                first.wall().toMillis() / 1e3,
                alone.wall().toMillis() / 1e3,
                proofs,
                rounded(seconds / proofs),
                perPartition(queue, AwaitProofResponse::getSynthesisMs),
                perPartition(queue, AwaitProofResponse::getGpuComputeMs),
                PeakMemory.bytes(service.processes()),
                meters.takenBytes(), // A loaded circuit has all that it will use.
                joules > 0 ? (Double) rounded(joules / proofs) : null);
        makeWay();
        return figures;
    }

    private <T> T step(String title, Supplier<T> work) throws IOException {
        return progress.during(circuit + ", " + title, _ -> service.watching(work));
    }

    private double load() {
        var request =
                PreloadSrsRequest.newBuilder().setCircuitId(circuit.toString()).build();
        return service.client().call(engine -> engine.preloadSRS(request)).getLoadTimeMs() / 1e3;
    }

    /** So that the next circuit's memory is its own. WinningPoSt always stays. */
    private void makeWay() throws IOException {
        if (circuit.kind() != ProofKind.WINNING_POST) {
            while (!step("unloading", this::evict)) {
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(PrivateService.PULSE_MILLIS));
            }
        }
        PeakMemory.reset(service.processes());
    }

    /** False while a device has yet to hear that the last job is over, since until then it refuses. */
    private boolean evict() {
        String id = circuit.toString();
        EngineClient client = service.client();
        boolean unused =
                client
                        .call(engine -> engine.getStatus(GetStatusRequest.getDefaultInstance()))
                        .getLoadedSrsList()
                        .stream()
                        .noneMatch(loaded -> loaded.getCircuitId().equals(id) && loaded.getRefCount() > 0);
        if (unused) {
            client.call(engine -> engine.evictSRS(
                    EvictSrsRequest.newBuilder().setCircuitId(id).build()));
        }
        return unused;
    }

    private Trial prove(SubmitProofRequest request) {
        Trial trial = Trial.run(service.client(), request);
        if (!trial.completed()) {
            throw new SluiceException(trial.result().getErrorMessage());
        }
        return trial;
    }

    private List<Trial> queue(List<SubmitProofRequest> requests, int proofs, int atOnce, Progress.Step step) {
        ExecutorService callers = Executors.newFixedThreadPool(
                atOnce, Thread.ofPlatform().daemon().factory());
        var done = new AtomicInteger();
        try {
            List<CompletableFuture<Trial>> calls = IntStream.range(0, proofs)
                    .mapToObj(index -> CompletableFuture.supplyAsync(
                                    () -> prove(requests.get(index % REQUESTS)), callers)
                            .whenComplete((_, _) -> step.reached((double) done.incrementAndGet() / proofs)))
                    .toList();
            return calls.stream().map(CompletableFuture::join).toList();
        } finally {
            callers.shutdownNow();
        }
    }

    private double perPartition(List<Trial> trials, ToLongFunction<AwaitProofResponse> millis) {
        return rounded(trials.stream().map(Trial::result).mapToLong(millis).sum()
                / 1e3
                / trials.size()
                / circuit.partitions());
    }

    private static double rounded(double value) {
        return Math.round(value * 1e4) / 1e4;
    }
}
