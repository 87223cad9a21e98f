package sluice.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static sluice.gateway.IdleGateway.eventually;
import static sluice.gateway.IdleGateway.fixture;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import sluice.actors.attempts.Diagnosis;
import sluice.filecoin.request.Payload;
import sluice.filecoin.request.ProofRequest;
import sluice.filecoin.vanilla.SectorProof;
import sluice.gateway.jobs.JobResult;
import sluice.gateway.jobs.JobResult.Outcome;
import sluice.gateway.jobs.JobView;
import sluice.gateway.jobs.OwedAnswer;
import sluice.gateway.jobs.RefusedException;
import sluice.gateway.jobs.Submission;
import sluice.gateway.jobs.Trouble;
import sluice.gateway.jobs.Usage;
import sluice.groth16.SluiceException;

/** What the data folder keeps across a restart, and what happens when it is full or damaged. */
@Timeout(120)
class DurabilityTest {
    private static final ProofRequest SECTOR = fixture("porep-2k", 1);
    private static final ProofRequest WINDOW = fixture("wpost-2k", 1);
    private static final long ROOMY = 1L << 30;
    private static final Duration LONG = Duration.ofHours(1);

    @TempDir
    Path folder;

    private IdleGateway open(long spoolLimit, long diskReserve, Duration keepResults) throws IOException {
        return IdleGateway.open(
                new GatewaySettings(Optional.of(folder), spoolLimit, diskReserve, keepResults, LONG, 1));
    }

    private IdleGateway open() throws IOException {
        return open(ROOMY, 0, LONG);
    }

    private static Ticket submit(IdleGateway gateway, String id, ProofRequest request) {
        return gateway.service().submit(Submission.of(id, request));
    }

    private List<String> spool() {
        return List.of(folder.resolve("spool").toFile().list());
    }

    @Test
    void jobsAndResultsOutliveTheServiceWhateverTheirIds() throws Exception {
        String id = "wdpost-1000-0-[1 2 3]/../'; DROP TABLE jobs; --";
        String waiting;
        String cancelled;
        try (IdleGateway gateway = open()) {
            waiting = submit(gateway, id, WINDOW).jobId();
            cancelled = submit(gateway, "porep-1", SECTOR).jobId();
            gateway.service().cancel(cancelled).join();
        }
        Files.writeString(folder.resolve("spool/half-written.partial"), "left by a crash");

        try (IdleGateway gateway = open()) {
            ProvingService service = gateway.service();
            eventually(() -> service.job(waiting).orElseThrow().state() == JobView.State.QUEUED);

            assertThat(submit(gateway, id, WINDOW).jobId()).isEqualTo(waiting);
            assertThat(service.result(cancelled).orElseThrow().join().outcome()).isEqualTo(Outcome.CANCELLED);
            assertThat(spool()).containsExactlyInAnyOrder(waiting + ".request", waiting + ".inputs");
        }
    }

    @Test
    void aFailuresDiagnosisOutlivesTheService() throws IOException {
        ProofRequest faulty = fixture("wpost-2k", 2);
        byte[] entry = ((Payload.Entries) faulty.payload()).entries().get(1);
        entry[Long.BYTES] ^= 1;
        var diagnosis = new Diagnosis(Diagnosis.Cause.FAULTY_SECTORS, List.of(SectorProof.readNumber(entry)));
        JobResult failure;
        try (IdleGateway gateway = open()) {
            failure = submit(gateway, "wdpost-1", faulty).result().join();
            assertThat(failure.diagnosis()).isEqualTo(diagnosis);
            assertThat(gateway.jobs().getFirst().info().sectors()).hasSize(2).containsAll(diagnosis.faultySectors());
        }
        try (IdleGateway gateway = open()) {
            assertThat(gateway.service()
                            .result(failure.jobId())
                            .orElseThrow()
                            .join()
                            .diagnosis())
                    .isEqualTo(diagnosis);
        }
    }

    @Test
    void aDamagedSpoolFileFailsItsJobAlone() throws Exception {
        String damaged;
        String sound;
        try (IdleGateway gateway = open()) {
            damaged = submit(gateway, "a", WINDOW).jobId();
            sound = submit(gateway, "b", WINDOW).jobId();
        }
        Files.write(folder.resolve("spool/" + damaged + ".request"), new byte[100]);

        try (IdleGateway gateway = open()) {
            assertThat(gateway.service().result(damaged).orElseThrow().join().error())
                    .contains(damaged + ".request", "has changed");
            eventually(() -> gateway.service().job(sound).orElseThrow().state() == JobView.State.QUEUED);
        }
    }

    @Test
    void usageOutlivesItsJobsAndCountsEachOnce() throws Exception {
        ProofRequest faulty = fixture("wpost-2k", 2);
        ((Payload.Entries) faulty.payload()).entries().get(1)[Long.BYTES] ^= 1;
        for (long start = 1; start <= 3; start++) {
            try (IdleGateway gateway = open(ROOMY, 0, start == 1 ? LONG : Duration.ZERO)) {
                submit(gateway, "a", faulty).result().join();

                assertThat(gateway.service().usage("0000", "9999").stream()
                                .mapToLong(Usage::failures)
                                .sum())
                        .isEqualTo(start);
                assertThat(gateway.service().troubles()).isEmpty();
            }
        }
    }

    @Test
    void resultsExpireFromMemoryAndFromTheStore() throws Exception {
        String job;
        try (IdleGateway gateway = open(ROOMY, 0, Duration.ZERO)) {
            job = submit(gateway, "a", WINDOW).jobId();
            gateway.service().cancel(job).join();
            eventually(() -> gateway.service().result(job).isEmpty());
        }
        try (IdleGateway gateway = open()) {
            assertThat(gateway.jobs()).isEmpty();
            assertThat(spool()).isEmpty();
        }
    }

    @Test
    void aFullSpoolRefusesSealingUntilThereIsRoomAndStillTakesPost() throws IOException {
        long oneSector = Draft.of(Submission.of("", SECTOR), 0).info().spoolBytes();
        try (IdleGateway gateway = open(oneSector, 0, LONG)) {
            Ticket first = submit(gateway, "porep-1", SECTOR);

            assertThatThrownBy(() -> submit(gateway, "porep-2", SECTOR))
                    .isInstanceOf(RefusedException.class)
                    .hasMessageContaining("the spool is full");
            assertThat(submit(gateway, "porep-1", SECTOR).jobId()).isEqualTo(first.jobId());
            assertThat(submit(gateway, "wdpost-1", WINDOW).result()).isNotDone();

            gateway.service().cancelForAll(first.jobId()).join();
            assertThat(submit(gateway, "porep-2", SECTOR).result()).isNotDone();
        }
    }

    @Test
    void aFullDiskRefusesNewSealingAndLosesNothing() throws Exception {
        String earlier;
        try (IdleGateway gateway = open()) {
            earlier = submit(gateway, "porep-1", SECTOR).jobId();
        }
        long moreThanAnyDisk = 1L << 60;
        try (IdleGateway gateway = open(ROOMY, moreThanAnyDisk, LONG)) {
            assertThatThrownBy(() -> submit(gateway, "porep-2", SECTOR))
                    .isInstanceOf(RefusedException.class)
                    .hasMessageContaining("the disk is full");
            String post = submit(gateway, "wdpost-1", WINDOW).jobId();

            assertThat(spool()).contains(earlier + ".request", post + ".request");
            assertThat(gateway.jobs()).hasSize(2);
            eventually(
                    () -> gateway.service().troubles().stream().anyMatch(one -> one.kind() == Trouble.Kind.DISK_FULL));
            eventually(() -> gateway.service().job(earlier).orElseThrow().state() == JobView.State.QUEUED);
        }
    }

    @Test
    void postIsTakenWhenTheSpoolCannotBeWrittenAtAll() throws Exception {
        try (IdleGateway gateway = open()) {
            Files.delete(folder.resolve("spool"));

            assertThatThrownBy(() -> submit(gateway, "porep-1", SECTOR)).isInstanceOf(RefusedException.class);
            String window = submit(gateway, "wdpost-1", WINDOW).jobId();
            String winning =
                    submit(gateway, "winpost-1", fixture("winning-2k", 1)).jobId();

            eventually(() -> gateway.service().job(window).orElseThrow().state() == JobView.State.QUEUED);
            eventually(() -> gateway.service().job(winning).orElseThrow().state() == JobView.State.QUEUED);
        }
    }

    @Test
    void aJobCancelledWhileTheStoreIsFullStaysCancelled() throws Exception {
        String job;
        try (IdleGateway gateway = open()) {
            job = submit(gateway, "porep-1", SECTOR).jobId();
        }
        sql("CREATE TRIGGER no_room BEFORE INSERT ON records BEGIN SELECT RAISE(ABORT, 'the disk is full'); END");
        try (IdleGateway gateway = open()) {
            gateway.service().cancel(job).join();
            eventually(() -> gateway.service().troubles().toString().contains("cannot be written"));
        }
        sql("DROP TRIGGER no_room");

        try (IdleGateway gateway = open()) {
            assertThat(gateway.service().result(job).orElseThrow().join().outcome())
                    .isEqualTo(Outcome.CANCELLED);
        }
        assertThat(spool()).isEmpty();
    }

    @Test
    void anOwedAnswerOutlivesRestartsAndItsTimeUntilItIsDelivered() throws Exception {
        String job;
        try (IdleGateway gateway = open()) {
            job = gateway.service()
                    .submit(Submission.of("a", WINDOW).owedTo("first"))
                    .jobId();
            gateway.service().submit(Submission.of("a", WINDOW).owedTo("second"));
        }
        var first = new OwedAnswer(job, "first");
        var second = new OwedAnswer(job, "second");
        try (IdleGateway gateway = open(ROOMY, 0, Duration.ZERO)) {
            assertThat(gateway.service().owed()).containsExactlyInAnyOrder(first, second);
            gateway.service().cancelForAll(job).join();
            gateway.service().delivered(first);
            eventually(
                    () -> gateway.jobs().isEmpty() && gateway.service().owed().size() == 1);
        }
        try (IdleGateway gateway = open(ROOMY, 0, Duration.ZERO)) {
            assertThat(gateway.service().owed()).containsExactly(second);
            assertThat(gateway.service().result(job).orElseThrow().join().outcome())
                    .isEqualTo(Outcome.CANCELLED);
            gateway.service().delivered(second);
            eventually(() -> gateway.service().result(job).isEmpty());
        }
    }

    private void sql(String change) throws SQLException {
        try (Connection db = DriverManager.getConnection("jdbc:sqlite:" + folder.resolve("jobs.db"));
                Statement statement = db.createStatement()) {
            statement.executeUpdate(change);
        }
    }

    @Test
    void twoGatewaysCannotShareAFolder() throws IOException {
        try (var _ = open()) {
            assertThatThrownBy(this::open).isInstanceOf(SluiceException.class).hasMessageContaining("another gateway");
        }
    }

    @Test
    void aStoreOfALaterVersionIsRefusedAndItsSpoolLeftAlone() throws Exception {
        try (IdleGateway gateway = open()) {
            submit(gateway, "porep-1", SECTOR);
        }
        sql("PRAGMA user_version = 7");
        assertThatThrownBy(this::open).isInstanceOf(SluiceException.class).hasMessageContaining("schema version 7");
        assertThat(spool()).anyMatch(name -> name.endsWith(".request"));
    }
}
