package sluice.telemetry.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import sluice.actors.attempts.Diagnosis;
import sluice.actors.attempts.Diagnosis.Cause;
import sluice.filecoin.ProofKind;
import sluice.gateway.jobs.JobChanges;
import sluice.gateway.jobs.JobInfo;
import sluice.gateway.jobs.JobResult;
import sluice.gateway.jobs.JobView;
import sluice.gateway.jobs.Priority;
import sluice.gateway.jobs.Timings;
import sluice.telemetry.jobs.JobRow.State;

class JobIndexTest {
    private static final long HOUR = 3_600_000;

    private final Source source = new Source();

    @Test
    void itsCopyEqualsTheSourceWhateverHappensBetweenRefreshes() {
        var random = new Random(1);
        var index = source.index();
        for (int step = 0; step < 2000; step++) {
            switch (random.nextInt(8)) {
                case 0, 1, 2 -> source.unfinished.add(job(step, "", State.QUEUED, null));
                case 3, 4 ->
                    source.takeAny(random)
                            .ifPresent(
                                    job -> source.ended.add(job(job.info().acceptedAt(), "", State.COMPLETED, null)));
                case 5 -> source.takeAny(random);
                case 6 -> source.expired = Math.min(source.ended.size(), source.expired + random.nextInt(5));
                default -> {
                    index.refresh(List.of(), step);
                    assertThat(index.jobs()).isEqualTo(source.newestFirst());
                }
            }
        }
    }

    @Test
    void aJobIsCountedOnceAndOnlyIfItEndedSinceTheStart() {
        source.ended.add(job(1, "a", State.COMPLETED, null));
        var index = source.index();
        source.ended.add(job(2, "b", State.COMPLETED, null));

        index.refresh(List.of(), 3);

        assertThat(index.refresh(List.of(), 4).tallies())
                .map(Workload.Tally::completed)
                .containsExactly(0L, 0L, 1L, 0L);
        assertThat(index.jobs()).hasSize(2);
    }

    @Test
    void aSpareJobIsNeitherAFailedPostNorALateOne() {
        var index = source.index();
        source.ended.add(job(1, "a", State.FAILED, Diagnosis.of(Cause.GATEWAY), Priority.SPARE));
        source.unfinished.add(job(2, "b", State.QUEUED, null, Priority.SPARE));

        Workload jobs = index.refresh(List.of(), HOUR / 2);

        assertThat(jobs.failedPostCount()).isZero();
        assertThat(jobs.tallies()).allMatch(tally -> tally.failed() == 0 && tally.oldestMillis() == 0);
        assertThat(index.jobs()).hasSize(2);
    }

    @Test
    void aFailedPostStandsUntilItsContentIsProvedOrAnHourHasPassed() {
        var faulty = new Diagnosis(
                Cause.FAULTY_SECTORS, LongStream.range(-2349, 0).boxed().toList());
        source.ended.add(job(1, "a", State.FAILED, faulty));
        var index = source.index();
        source.ended.add(job(2, "b", State.FAILED, Diagnosis.of(Cause.DEATHS)));
        assertThat(index.refresh(List.of(), 3).failedPosts())
                .map(post -> post.job().id())
                .containsExactly("2", "1");

        source.ended.add(job(4, "b", State.COMPLETED, null));

        assertThat(index.refresh(List.of(), 5).failedPosts()).singleElement().satisfies(post -> {
            assertThat(post.faulty()).isEqualTo(2349);
            assertThat(post.sectors()).hasSizeLessThan(100).startsWith("18446744073709549267");
            assertThat(post.job().remedy()).contains("Restore them");
        });
        assertThat(index.refresh(List.of(), 1 + HOUR).failedPosts()).isEmpty();
    }

    @Test
    void aFailedPostIsMendedOnlyByALaterProofOfAllItsFaultySectorsForItsMiner() {
        source.ended.add(post(10, 1000, List.of(5L, 6L, 7L), List.of(6L, 7L)));
        var index = source.index();

        source.ended.add(post(9, 1000, List.of(5L, 6L, 7L), List.of()));
        source.ended.add(post(11, 1001, List.of(5L, 6L, 7L), List.of()));
        source.ended.add(post(12, 1000, List.of(5L, 6L), List.of()));
        assertThat(index.refresh(List.of(), 20).failedPostCount()).isOne();

        source.ended.add(post(13, 1000, List.of(6L, 7L), List.of()));
        assertThat(index.refresh(List.of(), 21).failedPostCount()).isZero();
        assertThat(source.index().refresh(List.of(), 22).failedPostCount())
                .as("after a restart")
                .isZero();
    }

    @Test
    void failedPostsBeyondThoseListedAreCountedAndOneCanBeDismissed() {
        LongStream.range(0, 12)
                .forEach(i -> source.ended.add(job(i, "d" + i, State.FAILED, Diagnosis.of(Cause.DEATHS))));
        var index = source.index();
        assertThat(index.refresh(List.of(), 20).failedPostCount()).isEqualTo(12);

        assertThat(index.dismiss("11")).isTrue();
        assertThat(index.dismiss("11")).isFalse();
        Workload after = index.refresh(List.of(), 21);
        assertThat(after.failedPostCount()).isEqualTo(11);
        assertThat(after.failedPosts())
                .hasSize(10)
                .noneMatch(post -> post.job().id().equals("11"));
    }

    @Test
    void aNumberFindsWholeSectorsAndMinersAndNotEveryIdWithThatDigit() {
        source.ended.add(post(1, 1000, List.of(6L, 70L), List.of(6L)));
        source.ended.add(post(166, 1000, List.of(70L, -1L), List.of()));
        var index = source.index();
        Function<String, List<String>> found =
                text -> index.search(new JobQuery(text, null, null, null, null, 50)).jobs().stream()
                        .map(JobRow::id)
                        .toList();

        assertThat(found.apply("6")).containsExactly("1");
        assertThat(found.apply("7")).isEmpty();
        assertThat(found.apply("70")).containsExactly("166", "1");
        assertThat(found.apply("18446744073709551615")).containsExactly("166");
        assertThat(found.apply("18446744073709551622")).isEmpty();
        assertThat(found.apply("f01000")).containsExactly("166", "1");
        assertThat(found.apply("f0100")).isEmpty();
    }

    private static JobView job(long number, String digest, State state, Diagnosis diagnosis) {
        return job(number, digest, state, diagnosis, Priority.HIGH);
    }

    private static JobView job(long number, String digest, State state, Diagnosis diagnosis, Priority priority) {
        return job(number, digest, state, diagnosis, priority, 1000, List.of());
    }

    private static JobView post(long number, long miner, List<Long> sectors, List<Long> faulty) {
        return faulty.isEmpty()
                ? job(number, "d" + number, State.COMPLETED, null, Priority.HIGH, miner, sectors)
                : job(
                        number,
                        "d" + number,
                        State.FAILED,
                        new Diagnosis(Cause.FAULTY_SECTORS, faulty),
                        Priority.HIGH,
                        miner,
                        sectors);
    }

    private static JobView job(
            long number,
            String digest,
            State state,
            Diagnosis diagnosis,
            Priority priority,
            long miner,
            List<Long> sectors) {
        String id = Long.toString(number);
        var info = new JobInfo(
                id,
                "",
                digest,
                ProofKind.WINDOW_POST,
                "wpost-2k",
                1,
                miner,
                0,
                priority,
                true,
                false,
                0,
                number,
                number,
                sectors);
        Optional<JobResult> result = Optional.of(state)
                .filter(_ -> state != State.QUEUED)
                .map(_ -> new JobResult(
                        id, JobResult.Outcome.valueOf(state.name()), new byte[0], "", diagnosis, Timings.NONE));
        return new JobView(
                info,
                result.isPresent() ? JobView.State.ENDED : JobView.State.QUEUED,
                List.of(),
                List.of(),
                Map.of(),
                result);
    }

    private static final class Source {
        final List<JobView> ended = new ArrayList<>();
        final List<JobView> unfinished = new ArrayList<>();
        int expired;

        JobIndex index() {
            return new JobIndex("gate", 1, this::changesSince, _ -> Optional.empty());
        }

        Optional<JobView> takeAny(Random random) {
            return unfinished.isEmpty()
                    ? Optional.empty()
                    : Optional.of(unfinished.remove(random.nextInt(unfinished.size())));
        }

        List<JobView> newestFirst() {
            return Stream.concat(ended.stream().skip(expired), unfinished.stream())
                    .sorted(Comparator.comparingLong(job -> -job.info().acceptedAt()))
                    .toList();
        }

        private JobChanges changesSince(long mark) {
            List<JobView> news = ended.stream().skip(Math.max(mark, expired)).toList();
            return new JobChanges(ended.size(), news, ended.size() - expired, List.copyOf(unfinished));
        }
    }
}
