package sluice.gateway;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;
import static sluice.gateway.IdleGateway.eventually;
import static sluice.gateway.IdleGateway.fixture;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import sluice.actors.attempts.AttemptRecord;
import sluice.actors.model.Ending;
import sluice.actors.model.WorkClass;
import sluice.filecoin.CircuitId;
import sluice.filecoin.ProofKind;
import sluice.filecoin.request.CheckedRequest;
import sluice.gateway.jobs.JobInfo;
import sluice.gateway.jobs.JobResult;
import sluice.gateway.jobs.JobResult.Outcome;
import sluice.gateway.jobs.JobView;
import sluice.gateway.jobs.Submission;
import sluice.gateway.jobs.Trouble;
import sluice.gateway.jobs.Usage;
import sluice.gateway.store.DataFolder;
import sluice.gateway.store.Journal;
import sluice.gateway.store.Row;
import sluice.gateway.store.StoredJob;
import sluice.params.ParameterStore;

/**
 * A data folder that release 0.1.0 wrote, and what damage or another key does to it. That release was killed with one
 * partition of three proved, after a WindowPoSt, a WinningPoSt, a failure and a cancel.
 */
@Timeout(300)
class RecoveryTest {
    private static final String WINDOW = "a79bcaed-57e3-4ed3-ae8b-2704a7f21ee7";
    private static final String WINNING = "b1508f87-8374-419b-9af4-c991ebfc6240";
    private static final String FAULTY = "31967b60-13c6-4a88-a70c-f614545a3384";
    private static final String UNFINISHED = "b615e5fb-a1c0-40a7-9f52-da490d87c641";
    private static final CircuitId WPOST = CircuitId.parse("wpost-2k");
    private static final Path KEYS = Path.of(System.getProperty("sluice.root"), "conformance/vectors/params");
    private static final Duration FOR_EVER = Duration.ofDays(36_500);

    @TempDir
    Path folder;

    @TempDir
    Path keys;

    @BeforeEach
    void unpack() throws IOException {
        unpack("/data-folder-2.zip", folder);
        try (Stream<Path> files = Files.list(KEYS)) {
            for (Path key : files.toList()) {
                Files.copy(key, keys.resolve(key.getFileName()));
            }
        }
    }

    @Test
    void itOpensWhole() throws Exception {
        for (int start = 0; start < 2; start++) {
            try (IdleGateway gateway = open()) {
                assertThat(gateway.jobs())
                        .map(job -> job.info().requestId())
                        .containsExactly("window", "winning", "faulty", "cancelled", "ps-unfinished");
                assertThat(result(gateway, WINDOW).proofOrThrow()).hasSize(192);
                assertThat(result(gateway, WINNING).proofOrThrow()).hasSize(192);
                assertThat(result(gateway, FAULTY).diagnosis().faultySectors()).hasSize(1);
                assertThat(retry(gateway).jobId()).isEqualTo(WINDOW);
                JobView unfinished = checked(gateway);
                assertThat(unfinished.proofs()).hasSize(1);
                assertThat(unfinished.info().market()).isTrue();
                assertThat(unfinished.attempts())
                        .map(AttemptRecord::ending)
                        .doesNotContainNull()
                        .contains(Ending.GATEWAY_LOST);
                assertThat(gateway.service().troubles()).isEmpty();
            }
        }
        assertThat(folder.resolve("jobs.db.v2")).isNotEmptyFile();
    }

    /** Release 0.2.0 was killed with one job waiting, after a WindowPoSt, a canary and a failure. */
    @Test
    void aFolderOfVersionThreeOpensWhole(@TempDir Path other) throws Exception {
        folder = other;
        unpack("/data-folder-3.zip", folder);
        try (IdleGateway gateway = open()) {
            assertThat(result(gateway, "f32e1dd6-e7a9-4167-b0f7-c8badc652f0f").proofOrThrow())
                    .hasSize(192);
            assertThat(result(gateway, "9d5d8cd7-c6ad-487b-a618-2783b5ee81ba").error())
                    .contains("other leaves");
            assertThat(gateway.service().unfinishedJobs())
                    .singleElement()
                    .satisfies(job -> assertThat(job.info().sectors()).hasSize(2));
            assertThat(gateway.service().usage("2026-12-30", "2026-12-30"))
                    .containsExactly(new Usage("2026-12-30", "f01000", ProofKind.WINDOW_POST, 1, 1, 2271));
        }
        assertThat(folder.resolve("set-aside")).doesNotExist();
    }

    @Test
    void noProofLeavesUnderAnotherKeyAndAllDoWhenTheirsIsBack() throws Exception {
        open().close();
        replaceKey();
        try (IdleGateway gateway = open()) {
            assertThat(result(gateway, WINDOW).error()).contains("does not verify");
            assertThat(result(gateway, WINDOW).proof()).isEmpty();
            assertThat(checked(gateway).proofs()).isEmpty();
            Ticket afresh = retry(gateway);
            assertThat(afresh.jobId()).isNotEqualTo(WINDOW);
            gateway.service().cancelForAll(afresh.jobId()).join();

            Files.copy(KEYS.resolve(WPOST.verifyingKeyFile().name()), keyFile(), REPLACE_EXISTING);
            assertThat(result(gateway, WINDOW).outcome()).isEqualTo(Outcome.COMPLETED);
        }
    }

    @Test
    void aKeyThatIsReplacedUnderARunningJobUndoesItsPartitions() throws Exception {
        try (IdleGateway gateway = open()) {
            assertThat(checked(gateway).proofs()).hasSize(1);

            replaceKey();

            eventually(() ->
                    gateway.service().job(UNFINISHED).orElseThrow().proofs().isEmpty());
            assertThat(result(gateway, WINDOW).outcome()).isEqualTo(Outcome.FAILED);
        }
    }

    @Test
    void aStoredStatementIsWhatAProofIsVerifiedAgainst() throws Exception {
        for (int seed : List.of(1, 2)) {
            write(Row.of(WINDOW, CheckedRequest.check(fixture("wpost-2k", seed)).statement()));
            try (IdleGateway gateway = open()) {
                assertThat(result(gateway, WINDOW).outcome()).isEqualTo(seed == 1 ? Outcome.COMPLETED : Outcome.FAILED);
            }
        }
    }

    @Test
    void aChangedProofInVersionTwoIsNotBelieved() throws Exception {
        try (Connection db = DriverManager.getConnection("jdbc:sqlite:" + folder.resolve("jobs.db"));
                Statement sql = db.createStatement()) {
            sql.executeUpdate("UPDATE proofs SET record = json_set(record, '$.proof',"
                    + " (SELECT result ->> 'proof' FROM jobs WHERE id = '" + WINNING + "'))");
            sql.executeUpdate("UPDATE jobs SET info = 'not JSON' WHERE id = '" + FAULTY + "'");
        }
        try (IdleGateway gateway = open()) {
            assertThat(result(gateway, WINDOW).outcome()).isEqualTo(Outcome.FAILED);
            assertThat(checked(gateway).proofs()).isEmpty();
            assertThat(result(gateway, WINNING).outcome()).isEqualTo(Outcome.COMPLETED);
            assertThat(gateway.service().job(FAULTY)).isEmpty();
        }
    }

    @Test
    void aChangedByteInAProofCostsThatProofAlone() throws Exception {
        byte[] proof;
        try (IdleGateway gateway = open()) {
            proof = result(gateway, WINNING).proof();
        }
        Path store = folder.resolve("jobs.db");
        byte[] bytes = Files.readAllBytes(store);
        bytes[new String(bytes, ISO_8859_1).indexOf(Base64.getEncoder().encodeToString(proof)) + 9] ^= 1;
        Files.write(store, bytes);

        try (IdleGateway gateway = open()) {
            assertThat(result(gateway, WINNING).outcome()).isEqualTo(Outcome.FAILED);
            assertThat(result(gateway, WINDOW).outcome()).isEqualTo(Outcome.COMPLETED);
            assertThat(checked(gateway).proofs()).hasSize(1);
            eventually(
                    () -> gateway.service().troubles().stream().anyMatch(one -> one.kind() == Trouble.Kind.SET_ASIDE));
        }
        assertThat(setAside()).map(RecoveryTest::name).containsExactly("jobs.db");
        open().close();
        assertThat(setAside()).hasSize(1);
    }

    @Test
    void whereverAByteIsChangedTheStoreOpensAndNoRowIsWrong() throws IOException {
        List<String> sound = describe(write());
        Path store = folder.resolve("jobs.db");
        byte[] good = Files.readAllBytes(store);
        var random = new Random(1);
        for (int round = 0; round < 150; round++) {
            byte[] bad = good.clone();
            int page = 4096 * random.nextInt(good.length / 4096);
            // Half of them in a page's header. The file's version is left alone, since another one is refused.
            int at = page + (page == 0 ? 100 : 0) + random.nextInt(round % 2 == 0 ? 24 : 3996);
            bad[at] ^= (byte) (1 << random.nextInt(8));
            Files.write(store, bad);

            assertThat(describe(write())).as("byte %d", at).isSubsetOf(sound);
        }
    }

    @Test
    void anEmptiedStoreDeletesNothing() throws Exception {
        Files.write(folder.resolve("jobs.db"), new byte[0]);

        try (IdleGateway gateway = open()) {
            assertThat(gateway.jobs()).isEmpty();
            assertThat(retry(gateway).result()).isNotDone();
        }
        assertThat(setAside())
                .map(RecoveryTest::name)
                .containsExactlyInAnyOrder("jobs.db", "jobs.db-wal", UNFINISHED + ".request");
    }

    @Test
    void aFileThatIsNoStoreIsSetAside() throws Exception {
        open().close();
        Files.writeString(folder.resolve("jobs.db"), "not a database ".repeat(100));

        try (IdleGateway gateway = open()) {
            assertThat(retry(gateway).result()).isNotDone();
        }
        assertThat(setAside()).map(RecoveryTest::name).contains("jobs.db", UNFINISHED + ".request");
    }

    @Test
    void aJobComesAfterThoseOfAClockThatWasAhead() throws Exception {
        long tomorrow = System.currentTimeMillis() + Duration.ofDays(1).toMillis();
        JobInfo early = Draft.of(Submission.of("early", fixture("wpost-2k", 5)), tomorrow)
                .info();
        write(Row.of(early));

        try (IdleGateway gateway = open()) {
            String later = gateway.service()
                    .submit(Submission.of("later", fixture("wpost-2k", 6)))
                    .jobId();
            assertThat(gateway.service()
                            .job(later)
                            .orElseThrow()
                            .info()
                            .spec("")
                            .acceptedAt())
                    .isGreaterThan(tomorrow);
        }
    }

    private static void unpack(String sample, Path into) throws IOException {
        try (var zip = new ZipInputStream(RecoveryTest.class.getResourceAsStream(sample))) {
            Files.createDirectories(into.resolve("spool"));
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                if (!entry.isDirectory()) {
                    Files.copy(zip, into.resolve(entry.getName()));
                }
            }
        }
    }

    private IdleGateway open() throws IOException {
        return IdleGateway.open(
                new GatewaySettings(Optional.of(folder), 1L << 30, 0, FOR_EVER, FOR_EVER, 1),
                new ParameterStore(keys, true));
    }

    /** Returns what the store held before. */
    private List<StoredJob> write(Row... rows) throws IOException {
        try (var data = new DataFolder(Optional.of(folder));
                var journal = new Journal(data, _ -> Optional.empty())) {
            assertThat(journal.write(WorkClass.SEALING, List.of(rows)).join()).isTrue();
            return journal.takeFound();
        }
    }

    private static List<String> describe(List<StoredJob> jobs) {
        return jobs.stream()
                .flatMap(job -> Stream.of(
                                Stream.of(Row.of(job.info())),
                                job.history().attempts().stream().map(Row::of),
                                job.history().proofs().stream()
                                        .map(proof -> Row.of(job.info().id(), proof)),
                                job.result().stream().map(Row::of))
                        .flatMap(rows -> rows))
                .map(Row::toString)
                .toList();
    }

    private Path keyFile() {
        return keys.resolve(WPOST.verifyingKeyFile().name());
    }

    /** With its last two points exchanged, which makes a sound key of other parameters. */
    private void replaceKey() throws IOException {
        byte[] key = Files.readAllBytes(keyFile());
        byte[] other = key.clone();
        System.arraycopy(key, key.length - 96, other, key.length - 192, 96);
        System.arraycopy(key, key.length - 192, other, key.length - 96, 96);
        Files.move(Files.write(keys.resolve("new"), other), keyFile(), REPLACE_EXISTING);
    }

    private List<Path> setAside() throws IOException {
        try (Stream<Path> files = Files.walk(folder.resolve("set-aside"))) {
            return files.filter(Files::isRegularFile).toList();
        }
    }

    private static String name(Path file) {
        return file.getFileName().toString();
    }

    private static Ticket retry(IdleGateway gateway) {
        return gateway.service().submit(Submission.of("window", fixture("wpost-2k", 1)));
    }

    private static JobResult result(IdleGateway gateway, String job) {
        return gateway.service().result(job).orElseThrow().join();
    }

    private static JobView checked(IdleGateway gateway) throws InterruptedException {
        eventually(() -> gateway.service().job(UNFINISHED).orElseThrow().state() == JobView.State.RUNNING);
        return gateway.service().job(UNFINISHED).orElseThrow();
    }
}
