package sluice.telemetry.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import sluice.actors.attempts.Diagnosis;
import sluice.actors.attempts.Diagnosis.Cause;
import sluice.telemetry.jobs.Job.State;

class JobIndexTest {
    private static final long HOUR = 3_600_000;

    private final Source source = new Source();

    @Test
    void itsCopyEqualsTheSourceWhateverHappensBetweenRefreshes() {
        var random = new Random(1);
        var desk = new JobIndex("gate", source);
        for (int step = 0; step < 2000; step++) {
            switch (random.nextInt(8)) {
                case 0, 1, 2 -> source.unfinished.add(job(step, "", State.QUEUED, null));
                case 3, 4 ->
                    source.takeAny(random)
                            .ifPresent(job -> source.ended.add(job(job.acceptedAt(), "", State.COMPLETED, null)));
                case 5 -> source.takeAny(random);
                case 6 -> source.expired = Math.min(source.ended.size(), source.expired + random.nextInt(5));
                default -> {
                    desk.refresh(List.of(), step);
                    assertThat(desk.jobs()).isEqualTo(source.newestFirst());
                }
            }
        }
    }

    @Test
    void aJobIsCountedOnceAndOnlyIfItEndedSinceTheStart() {
        source.ended.add(job(1, "a", State.COMPLETED, null));
        var desk = new JobIndex("gate", source);
        source.ended.add(job(2, "b", State.COMPLETED, null));

        desk.refresh(List.of(), 3);

        assertThat(desk.refresh(List.of(), 4).tallies())
                .map(Workload.Tally::completed)
                .containsExactly(0L, 0L, 1L, 0L);
        assertThat(desk.jobs()).hasSize(2);
    }

    @Test
    void aFailedPostStandsUntilItsContentIsProvedOrAnHourHasPassed() {
        var faulty = new Diagnosis(
                Cause.FAULTY_SECTORS, LongStream.range(-2349, 0).boxed().toList());
        source.ended.add(job(1, "a", State.FAILED, faulty));
        var desk = new JobIndex("gate", source);
        source.ended.add(job(2, "b", State.FAILED, Diagnosis.of(Cause.DEATHS)));
        assertThat(desk.refresh(List.of(), 3).failedPosts())
                .map(post -> post.job().id())
                .containsExactly("2", "1");

        source.ended.add(job(4, "b", State.COMPLETED, null));

        assertThat(desk.refresh(List.of(), 5).failedPosts()).singleElement().satisfies(post -> {
            assertThat(post.faulty()).isEqualTo(2349);
            assertThat(post.sectors()).hasSizeLessThan(100).startsWith("18446744073709549267");
            assertThat(post.job().remedy()).contains("Restore them");
        });
        assertThat(desk.refresh(List.of(), 1 + HOUR).failedPosts()).isEmpty();
    }

    private static Job job(long number, String digest, State state, Diagnosis diagnosis) {
        return new Job(
                Long.toString(number),
                "",
                digest,
                Job.Kind.WPOST,
                "wpost-2k",
                1,
                1000,
                0,
                0,
                false,
                number,
                state,
                0,
                "",
                diagnosis,
                List.of(),
                List.of(),
                Map.of());
    }

    private static final class Source implements JobSource {
        final List<Job> ended = new ArrayList<>();
        final List<Job> unfinished = new ArrayList<>();
        int expired;

        Optional<Job> takeAny(Random random) {
            return unfinished.isEmpty()
                    ? Optional.empty()
                    : Optional.of(unfinished.remove(random.nextInt(unfinished.size())));
        }

        List<Job> newestFirst() {
            return Stream.concat(ended.stream().skip(expired), unfinished.stream())
                    .sorted(Comparator.comparingLong(Job::acceptedAt).reversed())
                    .toList();
        }

        @Override
        public Changes changesSince(long mark) {
            List<Job> news = ended.stream().skip(Math.max(mark, expired)).toList();
            return new Changes(ended.size(), news, ended.size() - expired, List.copyOf(unfinished));
        }

        @Override
        public Optional<Job> find(String id) {
            throw new UnsupportedOperationException();
        }

        @Override
        public void cancel(String id) {
            throw new UnsupportedOperationException();
        }

        @Override
        public int checkThreads() {
            return 1;
        }

        @Override
        public String metrics() {
            return "";
        }
    }
}
