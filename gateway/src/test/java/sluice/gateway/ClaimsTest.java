package sluice.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static sluice.gateway.IdleGateway.eventually;
import static sluice.gateway.IdleGateway.fixture;

import com.google.common.collect.Lists;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import sluice.actors.attempts.Diagnosis.Cause;
import sluice.actors.model.WorkClass;
import sluice.filecoin.CircuitId;
import sluice.filecoin.RegisteredProof;
import sluice.filecoin.fixture.Fixtures;
import sluice.filecoin.request.Payload;
import sluice.filecoin.request.ProofRequest;
import sluice.filecoin.vanilla.SectorProof;
import sluice.gateway.jobs.JobChanges;
import sluice.gateway.jobs.JobResult;
import sluice.gateway.jobs.JobResult.Outcome;
import sluice.gateway.jobs.JobView;
import sluice.gateway.jobs.Priority;
import sluice.gateway.jobs.Submission;
import sluice.params.ParameterStore;

/** Which submissions are one job, and when a job stops for want of callers. */
@Timeout(120)
class ClaimsTest {
    private static final ProofRequest WINDOW = fixture("wpost-2k", 1);

    private IdleGateway gateway;
    private ProvingService service;

    @BeforeEach
    void open() throws IOException {
        gateway = IdleGateway.open(
                new GatewaySettings(Optional.empty(), 1L << 30, 0, Duration.ofHours(1), Duration.ofSeconds(2), 1));
        service = gateway.service();
    }

    @AfterEach
    void close() {
        gateway.close();
    }

    private Ticket submit(String id, ProofRequest request) {
        return service.submit(Submission.of(id, request));
    }

    @Test
    void equalSubmissionsAtOnceAreOneJob() {
        try (ExecutorService callers = Executors.newCachedThreadPool()) {
            List<CompletableFuture<Ticket>> tickets = Stream.generate(
                            () -> CompletableFuture.supplyAsync(() -> submit("wdpost-1", WINDOW), callers))
                    .limit(16)
                    .toList();

            assertThat(tickets.stream().map(ticket -> ticket.join().jobId()).distinct())
                    .hasSize(1);
        }
        assertThat(gateway.jobs()).hasSize(1);
    }

    @Test
    void anythingElseIsAnotherJob() {
        Stream<Ticket> tickets = Stream.of(
                submit("wdpost-1", WINDOW),
                submit("wdpost-1", fixture("wpost-2k", 2)),
                submit("wdpost-2", WINDOW),
                service.submit(Submission.of("wdpost-1", WINDOW).unblinded()),
                submit("", WINDOW),
                submit("", WINDOW));

        assertThat(tickets.map(Ticket::jobId)).doesNotHaveDuplicates();
    }

    @Test
    void aFailureCanBeAwaitedButIsNotGivenToARetry() {
        ProofRequest truncated = with(WINDOW, WINDOW.registeredProof(), new Payload.Entries(List.of(new byte[9])));
        Ticket first = submit("wdpost-1", truncated);
        JobResult failure = first.result().join();

        assertThat(failure.outcome()).isEqualTo(Outcome.FAILED);
        assertThat(failure.error()).hasLineCount(1).doesNotContain("internal error");
        assertThat(submit("wdpost-1", truncated).jobId()).isNotEqualTo(first.jobId());
        assertThat(service.result(first.jobId()).orElseThrow().join().error()).isEqualTo(failure.error());
    }

    @Test
    void anUnknownProofTypeOrAMissingKeyFailsAtOnce() {
        JobResult unknown =
                submit("a", with(WINDOW, 99, WINDOW.payload())).result().join();
        JobResult keyless =
                submit("b", fixture(IdleGateway.WITHOUT_KEY, 1)).result().join();

        assertThat(unknown.error()).contains("99");
        assertThat(unknown.diagnosis().cause()).isEqualTo(Cause.REQUEST);
        assertThat(keyless.error()).contains(".vk", "missing");
        assertThat(keyless.diagnosis().cause()).isEqualTo(Cause.VERIFYING_KEY);
    }

    @Test
    void warmingUpMakesNoJob() {
        service.warmUp(CircuitId.parse("winning-2k"));

        assertThat(gateway.jobs()).isEmpty();
    }

    @Test
    void cancelDetachesOneCallerAndWorkStopsWithTheLast() {
        Ticket first = submit("wdpost-1", WINDOW);
        Ticket second = submit("wdpost-1", WINDOW);

        first.cancel();
        first.cancel();
        assertThat(first.result().join().outcome()).isEqualTo(Outcome.CANCELLED);
        assertThat(second.result()).isNotDone();
        assertThat(service.unfinishedJobs()).hasSize(1);

        assertThat(service.cancel(second.jobId()).join()).as("had started").isFalse();
        assertThat(second.result().join().outcome()).isEqualTo(Outcome.CANCELLED);
        assertThat(service.unfinishedJobs()).isEmpty();
        assertThat(submit("wdpost-1", WINDOW).jobId()).isNotEqualTo(first.jobId());
    }

    @Test
    void anOperatorCancelsForEveryCallerAtOnce() {
        List<Ticket> tickets =
                Stream.generate(() -> submit("wdpost-1", WINDOW)).limit(3).toList();
        String job = tickets.getFirst().jobId();

        service.cancelForAll(job).join();

        assertThat(tickets).allMatch(ticket -> ticket.result().resultNow().outcome() == Outcome.CANCELLED);
        assertThat(service.cancelForAll(job)).isCompleted();
        assertThat(submit("wdpost-1", WINDOW).jobId()).isNotEqualTo(job);
    }

    @Test
    void aReaderIsToldOfEachEndingOnceAndInOrder() {
        List<String> jobs = Stream.of("a", "b", "c", "d")
                .map(id -> submit(id, WINDOW).jobId())
                .toList();
        service.cancelForAll(jobs.get(1)).join();
        long mark = service.changesSince(0).mark();
        service.cancelForAll(jobs.get(3)).join();
        service.cancelForAll(jobs.get(0)).join();

        JobChanges changes = service.changesSince(mark);

        assertThat(changes.ended()).map(job -> job.info().requestId()).containsExactly("d", "a");
        assertThat(changes.unfinished()).map(job -> job.info().requestId()).containsExactly("c");
        assertThat(changes.resultsKept()).isEqualTo(3);
        assertThat(service.changesSince(changes.mark()).ended()).isEmpty();
    }

    @Test
    void anAbandonedJobIsKeptForARetryAndOtherwiseStopped() throws InterruptedException {
        Ticket retried = submit("retried", WINDOW);
        retried.abandon();
        Ticket retry = submit("retried", WINDOW);
        Ticket forgotten = submit("forgotten", WINDOW);
        forgotten.abandon();

        assertThat(service.result(forgotten.jobId()).orElseThrow().join().error())
                .contains("caller left");
        assertThat(retry.jobId()).isEqualTo(retried.jobId());
        eventually(() -> service.job(retry.jobId()).orElseThrow().state() == JobView.State.QUEUED);
    }

    @Test
    void queuePositionsFollowKindMarketAndPriority() {
        ProofRequest sector = fixture("porep-2k", 1);

        assertThat(service.submit(Submission.of("a", sector).forMarket(true)).queuePosition())
                .isZero();
        assertThat(submit("porep-1", sector).queuePosition()).isZero();
        assertThat(submit("porep-2", sector).queuePosition()).isEqualTo(1);
        assertThat(service.submit(new Submission("porep-3", sector, Priority.HIGH, true))
                        .queuePosition())
                .isZero();
        assertThat(submit("wdpost-1", WINDOW).queuePosition()).isZero();
        assertThat(service.submit(Submission.of("b", sector).forMarket(true)).queuePosition())
                .isEqualTo(5);
    }

    @Test
    void repeatsOfAFailedWindowPostAreHeldAndItsRepairIsNot() throws InterruptedException {
        ProofRequest damaged = fixture("wpost-2k", 1);
        ((Payload.Entries) damaged.payload()).entries().get(1)[Long.BYTES] ^= 1;
        ProofRequest sibling = with(damaged, damaged.registeredProof(), new Payload.Entries(List.of(new byte[9])));
        assertThat(submit("wdpost-1", damaged).result().join().outcome()).isEqualTo(Outcome.FAILED);

        Ticket repeat = submit("wdpost-1", damaged);

        assertThat(service.result(repeat.jobId()).orElseThrow().join().outcome())
                .isEqualTo(Outcome.FAILED);
        assertThat(submit("wdpost-1", sibling).result().join().outcome()).isEqualTo(Outcome.FAILED);
        assertThat(submit("another name", damaged).result().join().outcome()).isEqualTo(Outcome.FAILED);
        Submission hurried = Submission.of("wdpost-1", damaged).within(Optional.of(Duration.ofSeconds(1)));
        assertThat(service.submit(hurried).result().join().diagnosis().cause()).isEqualTo(Cause.FAULTY_SECTORS);
        String repaired = submit("wdpost-1", WINDOW).jobId();
        eventually(() -> service.job(repaired).orElseThrow().state() == JobView.State.QUEUED);
        assertThat(repeat.result()).isNotDone();
    }

    @Test
    void onlyAFewAnswersAreHeldAtOnce() {
        ProofRequest failing = with(WINDOW, 99, WINDOW.payload());
        List<Ticket> tries =
                Stream.generate(() -> submit("wdpost-1", failing)).limit(10).toList();

        // The first and fifth of each five are never held, and four others take all the room.
        IntStream.of(0, 4, 5, 7, 8, 9)
                .forEach(index -> tries.get(index).result().join());
        assertThat(tries).filteredOn(ticket -> !ticket.result().isDone()).hasSize(RepeatedFailures.MOST_HELD);
    }

    @Test
    void eachClassIsCheckedOnThreadsOfItsOwn() {
        try (var checks = new Checks(new ParameterStore(Path.of("none"), true), 1, _ -> {})) {
            Stream<ForkJoinPool> pools = Stream.of(WorkClass.values()).map(work -> {
                var pool = new AtomicReference<ForkJoinPool>();
                List<byte[]> entries = Lists.transform(((Payload.Entries) WINDOW.payload()).entries(), entry -> {
                    pool.compareAndSet(null, ForkJoinTask.getPool());
                    return entry;
                });
                checks.check(work, with(WINDOW, WINDOW.registeredProof(), new Payload.Entries(entries)));
                return pool.get();
            });

            assertThat(pools).doesNotContainNull().doesNotHaveDuplicates().doesNotContain(ForkJoinPool.commonPool());
        }
    }

    private static ProofRequest with(ProofRequest post, long registeredProof, Payload payload) {
        byte[] none = {};
        return new ProofRequest(
                post.kind(), registeredProof, post.minerId(), 0, 0, post.randomness(), none, none, none, payload);
    }

    /** So many sectors are left to a prover to hash, and there is none. */
    @Test
    void aLargeWindowPostThatNoProverTakesStillHasItsFaultySectorNamed() throws IOException {
        ProofRequest request = Fixtures.create(RegisteredProof.usual(CircuitId.parse("wpost-2k")), 1, 64);
        byte[] entry = ((Payload.Entries) request.payload()).entries().get(40);
        entry[Long.BYTES] ^= 1;
        try (IdleGateway idle = IdleGateway.open(GatewaySettings.temporary())) {
            JobResult result =
                    idle.service().submit(Submission.of("", request)).result().join();

            assertThat(result.diagnosis().faultySectors()).containsExactly(SectorProof.readNumber(entry));
        }
    }
}
