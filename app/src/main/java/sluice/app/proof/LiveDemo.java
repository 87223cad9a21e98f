package sluice.app.proof;

import java.io.IOException;
import java.io.PrintWriter;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import sluice.app.cli.Progress;
import sluice.app.config.Settings;
import sluice.app.dashboard.NodeStatus;
import sluice.app.node.Devices;
import sluice.app.node.LocalProver;
import sluice.app.params.TestParameters;
import sluice.filecoin.CircuitId;
import sluice.filecoin.ProofKind;
import sluice.filecoin.RegisteredProof;
import sluice.filecoin.fixture.Fixtures;
import sluice.filecoin.request.ProofRequest;
import sluice.gateway.jobs.JobResult;
import sluice.gateway.jobs.Submission;
import sluice.groth16.SluiceException;

/** {@code sluice demo --serve}: real 2 KiB proofs of every kind, one after another, with the dashboard to watch them. */
public final class LiveDemo {
    private static final List<CircuitId> EVERY_KIND = Stream.of("winning-2k", "wpost-2k", "snap-2k", "porep-2k")
            .map(CircuitId::parse)
            .toList();
    /** PoSt goes before sealing, so each rests for an epoch, and on a slow machine for some times what it took. */
    private static final long LEAST_PAUSE_MILLIS = 30_000;

    private static final int PAUSE_RATIO = 6;
    private static final int WINDOW_PARTITIONS = 4;

    private LiveDemo() {}

    /** Runs until the process is ended. */
    public static void serve(Settings settings, Optional<CircuitId> only, Progress progress, PrintWriter out)
            throws IOException {
        List<CircuitId> circuits = only.map(List::of).orElse(EVERY_KIND);
        out.println(
                "1. Test parameters, made once and kept in " + settings.params().dir());
        for (CircuitId circuit : circuits) {
            TestParameters.generate(circuit, TestParameters.DEFAULT_SEED, settings, progress);
        }
        Devices devices = Devices.choose(settings);
        out.println("2. Proving " + circuits + " on " + devices + ", until Ctrl-C");
        try (var prover = new LocalProver(settings, devices, circuits)) {
            NodeStatus status = prover.observer();
            URI page = status.serve(settings.http())
                    .orElseThrow(() -> new SluiceException(
                            "the dashboard has no port: choose a free one, as in --http 127.0.0.1:9831"));
            out.printf(
                    "%nDashboard: %s%nToken for its controls: %s%n",
                    page, settings.http().token());
            out.flush();
            settings.applyLogging();
            prover.load(circuits.getFirst());
            status.ready();
            CompletableFuture.anyOf(circuits.stream()
                            .map(circuit -> CompletableFuture.runAsync(
                                    () -> feed(prover, circuit, circuits.size() > 1),
                                    Thread.ofPlatform().daemon()::start))
                            .toArray(CompletableFuture<?>[]::new))
                    .join();
        }
    }

    private static void feed(LocalProver prover, CircuitId circuit, boolean shared) {
        for (long seed = 1; !Thread.currentThread().isInterrupted(); seed++) {
            ProofRequest request = circuit.kind() == ProofKind.WINDOW_POST
                    ? Fixtures.create(RegisteredProof.usual(circuit), seed, WINDOW_PARTITIONS * circuit.sectors())
                    : Fixtures.create(circuit, seed);
            String id = circuit.kind().id() + "-" + request.minerId() + "-" + seed;
            JobResult result =
                    prover.submit(Submission.of(id, request)).result().join();
            if ((shared && circuit.kind().isPost()) || result.outcome() == JobResult.Outcome.FAILED) {
                long millis = Math.max(
                        LEAST_PAUSE_MILLIS, PAUSE_RATIO * result.timings().proveMs());
                LockSupport.parkNanos(Duration.ofMillis(millis).toNanos());
            }
        }
    }
}
