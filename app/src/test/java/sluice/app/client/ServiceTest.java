package sluice.app.client;

import static org.assertj.core.api.Assertions.assertThat;
import static sluice.app.client.Proofs.assertProves;
import static sluice.app.client.RequestFlags.prove;
import static sluice.app.client.RequestFlags.submit;
import static sluice.app.client.RequestFlags.window;
import static sluice.app.client.ServerProcess.eventually;

import cuzk.v1.AwaitProofResponse;
import cuzk.v1.CancelProofRequest;
import cuzk.v1.EvictSrsRequest;
import cuzk.v1.GetStatusRequest;
import cuzk.v1.GetStatusResponse;
import cuzk.v1.PreloadSrsRequest;
import cuzk.v1.ProveRequest;
import cuzk.v1.ProveResponse;
import cuzk.v1.SRSStatus;
import cuzk.v1.SubmitProofRequest;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import sluice.app.Cli;
import sluice.filecoin.CircuitId;
import sluice.filecoin.fixture.Fixtures;
import sluice.filecoin.request.ProofRequest;

/** Real proofs from a whole node on loopback, through gRPC and through the bench commands. */
@Timeout(600)
class ServiceTest {
    @TempDir
    static Path folder;

    private static ServerProcess server;

    @BeforeAll
    static void start() throws Exception {
        server = new ServerProcess(folder, "127.0.0.1:0", "wpost-2k", "winning-2k");
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    private static GetStatusResponse status() {
        return server.engine().getStatus(GetStatusRequest.getDefaultInstance());
    }

    private static boolean isProving(String job) {
        return status().getGpusList().stream()
                .anyMatch(gpu -> gpu.getCurrentJobId().equals(job));
    }

    /** cuzk gives all of these the first proof, or leaves all but the last waiting for ever. */
    @Test
    void partitionsThatShareAnIdEachGetTheirOwnProof() throws Exception {
        List<ProofRequest> requests = List.of(window(1, 1), window(2, 1), window(3, 1));
        List<Future<ProveResponse>> calls = requests.stream()
                .<Future<ProveResponse>>map(request -> server.futures().prove(prove("wdpost-1000-0-[1 2]", request)))
                .toList();

        for (int i = 0; i < requests.size(); i++) {
            assertProves(calls.get(i).get().getResult(), requests.get(i));
        }
        assertThat(server.metrics())
                .contains(
                        "cuzk_proof_duration_seconds_count{proof_kind=\"window_post\"}",
                        "sluice_stage_duration_seconds_bucket{proof_kind=\"window_post\",stage=\"prove\"",
                        "cuzk_proof_duration_seconds_count{proof_kind=\"snap_update\"} 0");
        eventually(() -> server.metrics().contains("cuzk_gpu_workers 1"));
    }

    @Test
    void aRetryJoinsTheJobOfADroppedCallAndLaterGetsItsStoredProof() throws Exception {
        ProofRequest request = window(4, 2);
        Future<ProveResponse> dropped = server.futures().prove(prove("retried", request));
        eventually(() -> dropped.isDone() || status().getQueuesCount() > 0);
        dropped.cancel(true);

        AwaitProofResponse retry =
                server.engine().prove(prove("retried", request)).getResult();

        assertProves(retry, request);
        assertThat(server.metrics()).contains("sluice_jobs_joined_total 1");
        assertThat(retry.getGpuComputeMs()).isPositive();
        assertThat(server.engine().prove(prove("retried", request)).getResult()).isEqualTo(retry);
        assertThat(server.await(retry.getJobId())).isEqualTo(retry);
    }

    @Test
    void winningPostOvertakesALongJobWhichCanThenBeCancelled() throws Exception {
        String job = server.engine().submitProof(submit("long", window(5, 100))).getJobId();
        eventually(() -> isProving(job));
        ProofRequest winning = Fixtures.create(CircuitId.parse("winning-2k"), 1);

        assertProves(server.engine().prove(prove("winpost-1000-00", winning)).getResult(), winning);

        var cancel = CancelProofRequest.newBuilder().setJobId(job).build();
        assertThat(server.engine().cancelProof(cancel).getWasRunning()).isTrue();
        assertThat(server.await(job).getStatus()).isEqualTo(AwaitProofResponse.Status.CANCELLED);
        eventually(() -> status().getLoadedSrsList().stream().allMatch(srs -> srs.getRefCount() == 0));
    }

    @Test
    void usageCountsAMinersProofsFailuresAndCardTime() {
        SubmitProofRequest.Builder own =
                submit("usage", window(6, 1)).toBuilder().setMinerId(77);
        server.engine().prove(ProveRequest.newBuilder().setSubmit(own).build());
        server.engine()
                .prove(ProveRequest.newBuilder()
                        .setSubmit(own.clearRandomness())
                        .build());

        String address = "--addr=" + server.endpoint();
        assertThat(Cli.run("usage", address, "--miner=f077", "--by=miner,kind", "--csv")
                        .succeeds()
                        .out())
                .matches("miner,kind,proofs,failures,card_seconds\\nf077,wpost,1,1,(?!0\\.000)[\\d.]+\\n");
        assertThat(Cli.run("usage", address, "--miner=77").succeeds().out()).containsPattern("total +1 +1 ");
        Cli.run("usage", address, "--from=yesterday").fails("'from' must be a day");
    }

    @Test
    void parametersAreEvictedAndPreloaded() throws Exception {
        var preload = PreloadSrsRequest.newBuilder().setCircuitId("wpost-2k").build();
        var evict = EvictSrsRequest.newBuilder().setCircuitId("wpost-2k").build();
        eventually(() -> status().getGpusCount() > 0);

        server.engine().preloadSRS(preload);
        assertThat(server.engine().preloadSRS(preload).getAlreadyLoaded()).isTrue();
        assertThat(status().getLoadedSrsList())
                .extracting(SRSStatus::getCircuitId)
                .contains("wpost-2k");

        assertThat(server.engine().evictSRS(evict).getFreedBytes()).isPositive();
        assertThat(server.engine().evictSRS(evict).getWasLoaded()).isFalse();
        assertThat(status().getLoadedSrsList())
                .extracting(SRSStatus::getCircuitId)
                .doesNotContain("wpost-2k");
        assertThat(bench(0, "preload", "-c", "wpost-2k")).matches("wpost-2k loaded in \\d+ ms\n");
    }

    @Test
    void theBenchCommandsPrintCuzkBenchsLines() throws Exception {
        List<String> request = Cli.officialRequest("wpost-2k-v1_2");

        assertThat(bench(0, "single", request)).matches("""

                === Proof Result ===
                status:    COMPLETED
                job_id:    \\S+
                timings:   total=\\d+ ms \\(queue=\\d+ ms, srs=\\d+ ms, synth=\\d+ ms, gpu=\\d+ ms\\)
                wall time: \\d+ ms
                proof:     192 bytes \\(hex: \\p{XDigit}{384}\\)
                """);
        assertThat(bench(0, "batch", request, "-c", "2", "-j", "2")).matches("""
                === Batch Benchmark ===
                proof type:  wpost
                count:       2
                concurrency: 2

                (  \\[[12]/2] COMPLETED — [\\d.]+s \\(prove=\\d+ ms, queue=\\d+ ms\\)
                ){2}
                === Batch Summary ===
                total time:    [\\d.]+s
                completed:     2
                failed:        0
                wall time:     avg=[\\d.]+s min=[\\d.]+s max=[\\d.]+s
                prove time:    avg=[\\d.]+s min=[\\d.]+s max=[\\d.]+s
                throughput:    \\d+\\.\\d{3} proofs/min \\([\\d.]+s/proof\\)
                """);
        assertThat(bench(0, "batch", "--circuit", "wpost-2k", "-c", "2"))
                .contains("proof type:  wpost", "completed:     2");
        assertThat(bench(0, "status"))
                .startsWith("=== cuzk daemon status ===\n")
                .contains("\nGPUs:\n  [0] ", "\n  wpost-2k (tier=0, size=");
        assertThat(bench(0, "metrics")).contains("cuzk_proofs_completed_total");
    }

    @Test
    void aFailedProofExitsNonZero() throws Exception {
        Path file = folder.resolve("other.json");
        Fixtures.write(RequestFlags.WINDOW, 7, file);
        List<String> wrongRandomness = List.of("-t", "wpost", "--registered-proof", "10", "--vanilla", file.toString());

        assertThat(bench(1, "single", wrongRandomness)).contains("status:    FAILED", "error:     ", "sluice: ");
        assertThat(bench(1, "batch", wrongRandomness)).contains("failed:        3", "sluice: 3 of 3 proofs failed");
    }

    /** Runs a bench command with the address before it, as cuzk-bench is run, and gives all that it printed. */
    private static String bench(int exit, Object... command) {
        Cli run = Cli.run("bench", "-a", "http://" + server.endpoint(), Cli.words(command));
        assertThat(run.exit()).as(run.err()).isEqualTo(exit);
        return run.out() + run.err();
    }
}
