package sluice.gateway.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sluice.actors.attempts.AttemptRecord;
import sluice.actors.attempts.Diagnosis;
import sluice.actors.attempts.PartitionProof;
import sluice.actors.model.AttemptId;
import sluice.actors.model.Ending;
import sluice.actors.model.StageTimes;
import sluice.actors.model.WorkClass;
import sluice.filecoin.CircuitId;
import sluice.filecoin.ProofKind;
import sluice.filecoin.fixture.Fixtures;
import sluice.filecoin.request.CheckedRequest;
import sluice.filecoin.request.ProofRequest;
import sluice.gateway.jobs.JobInfo;
import sluice.gateway.jobs.JobResult;
import sluice.gateway.jobs.Priority;
import sluice.gateway.jobs.Timings;
import sluice.gateway.jobs.Usage;
import sluice.groth16.prover.Checkpoint.Phase;

class JobStoreTest {
    @TempDir
    Path path;

    private static JobInfo job(String id, String digest, long acceptedAt, long order) {
        return new JobInfo(
                id,
                "r",
                digest,
                ProofKind.WINDOW_POST,
                "wpost-2k",
                1,
                2,
                3,
                Priority.HIGH,
                true,
                false,
                4,
                acceptedAt,
                order,
                List.of(8L, 9L));
    }

    /** Rows are Java records as JSON, so a rename changes the schema unnoticed. If this fails, raise its version. */
    @Test
    void theRowsOfVersionThree() {
        var times = new StageTimes(1, 2, 3, 4, 5, Map.of(Phase.ROWS, 6L), 7);
        var diagnosis = new Diagnosis(Diagnosis.Cause.FAULTY_SECTORS, List.of(7L));
        var result = new JobResult("j", JobResult.Outcome.FAILED, new byte[0], "e", diagnosis, Timings.NONE);

        assertThat(JobStore.VERSION).isEqualTo(3);
        assertThat(Row.of(job("j", "d", 5, 6)).value()).isEqualToIgnoringNewLines("""
                {"id":"j","requestId":"r","digest":"d","kind":"WINDOW_POST","circuit":"wpost-2k","partitions":1,"miner":2,
                "sector":3,"priority":"HIGH","blinded":true,"market":false,"spoolBytes":4,"acceptedAt":5,"order":6,
                "sectors":[8,9]}""");
        assertThat(Row.of(new Usage("2026-03-01", "f02", ProofKind.SNAP, 3, 4, 5)))
                .isEqualTo(new Row("2026-03-01", Row.Kind.USAGE, "f02/SNAP", """
                {"day":"2026-03-01","miner":"f02","kind":"SNAP","proofs":3,"failures":4,"cardMillis":5}"""));
        assertThat(Row.of(result).value()).isEqualToIgnoringNewLines("""
                {"jobId":"j","outcome":"FAILED","proof":"","error":"e",
                "diagnosis":{"cause":"FAULTY_SECTORS","faultySectors":[7]},
                "timings":{"checkMs":0,"queueMs":0,"loadMs":0,"synthesisMs":0,"proveMs":0,"finalizeMs":0,"totalMs":0}}""");
        assertThat(Row.of(new AttemptRecord(new AttemptId("j", 0, 1), "g", "s", Ending.GPU_LOST, "why"))
                        .value())
                .isEqualTo("""
                {"attempt":{"job":"j","partition":0,"number":1},"gpu":"g","synth":"s","ending":"GPU_LOST","reason":"why"}""");
        assertThat(Row.of("j", new PartitionProof(0, new byte[3], "g", "s", times))
                        .value())
                .isEqualToIgnoringNewLines("""
                {"partition":0,"proof":"AAAA","gpu":"g","synth":"s",
                "times":{"queue":1,"load":2,"synthesis":3,"transfer":4,"gpu":5,"phases":{"ROWS":6},"finish":7}}""");
    }

    @Test
    void aPostIsWrittenBeforeAnyAmountOfSealing() throws IOException {
        List<WorkClass> written = new CopyOnWriteArrayList<>();
        List<CompletableFuture<?>> all = new ArrayList<>();
        var queued = new CompletableFuture<Void>();
        try (var folder = new DataFolder(Optional.of(path));
                var journal = new Journal(folder, _ -> Optional.empty())) {
            // What follows a write runs on the journal's thread, so this holds it up.
            Thread self = Thread.currentThread();
            while (journal.write(WorkClass.SEALING, List.of(Row.owed("j", "a")))
                    .thenRun(() -> (Thread.currentThread().equals(self) ? CompletableFuture.allOf() : queued).join())
                    .isDone()) {
                Thread.onSpinWait();
            }
            IntStream.range(0, 1501).forEach(index -> {
                WorkClass work = index < 1500 ? WorkClass.SEALING : WorkClass.WINDOW;
                all.add(journal.write(work, List.of(Row.owed("j", "" + index))).thenRun(() -> written.add(work)));
            });
            queued.complete(null);
            all.forEach(CompletableFuture::join);
        }

        assertThat(written).hasSize(1501);
        assertThat(written.indexOf(WorkClass.WINDOW)).isLessThan(128);
    }

    @Test
    void aDamagedInputIsMadeAgainForEveryReader() throws Exception {
        ProofRequest request = Fixtures.create(CircuitId.parse("wpost-2k"), 1);
        byte[] expected = CheckedRequest.check(request).partitionInput(0);
        JobInfo info = job("j", RequestFile.fingerprint(request).digest(), 1, 1);
        try (var folder = new DataFolder(Optional.of(path));
                var journal = new Journal(folder, _ -> Optional.empty());
                var payloads = new Payloads(folder, journal, List.of(), 1 << 20, 0)) {
            KeptRequest kept = payloads.accept(info, request, List.of(Row.of(info)));
            kept.check(CheckedRequest::check);
            Path inputs = path.resolve("spool/j.inputs");
            byte[] bytes = Files.readAllBytes(inputs);
            bytes[bytes.length / 2] ^= 1;
            Files.write(inputs, bytes);

            IntStream.range(0, 8)
                    .parallel()
                    .forEach(_ -> assertThat(input(kept)).isEqualTo(expected));
            assertThat(inputs).hasBinaryContent(expected);
            Files.delete(inputs);
            assertThat(input(kept)).isEqualTo(expected);
        }
    }

    private static byte[] input(KeptRequest kept) {
        try {
            return kept.input(0, CheckedRequest::check);
        } catch (IOException e) {
            throw new AssertionError(e);
        }
    }
}
