package sluice.telemetry.jobs;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.actors.attempts.AttemptRecord;
import sluice.actors.attempts.AttemptTimes;
import sluice.actors.attempts.Diagnosis;
import sluice.actors.model.AttemptId;
import sluice.actors.model.Ending;
import sluice.actors.model.Stage;
import sluice.actors.model.StageTimes;
import sluice.actors.protocol.Status.Running;
import sluice.gateway.jobs.JobResult;
import sluice.gateway.jobs.JobView;

/** A job with every attempt. */
public record JobDetail(JobRow job, List<String> faultySectors, List<Try> attempts) {
    /**
     * One attempt.
     *
     * @param outcome how it ended, or null while it is open
     * @param stage how far an open one has come
     * @param times where the time of a successful one went
     */
    public record Try(
            int partition,
            int number,
            String gpu,
            String synth,
            @Nullable Long startedAt,
            @Nullable Long endedAt,
            @Nullable Ending outcome,
            @Nullable Stage stage,
            String error,
            @Nullable Times times) {}

    record Times(long queueMs, long loadMs, long synthesisMs, long transferMs, long gpuMs, long finalizeMs) {
        static Times of(StageTimes times) {
            return new Times(
                    times.queue(), times.load(), times.synthesis(), times.transfer(), times.gpu(), times.finish());
        }
    }

    static JobDetail of(JobView job, JobRow row, List<Running> running) {
        Stream<Try> attempts = job.attempts().stream().map(record -> recorded(job, record, running));
        return new JobDetail(row, faultySectorsOf(job), attempts.toList());
    }

    /** As text, since the numbers are unsigned. */
    static List<String> faultySectorsOf(JobView job) {
        return faultyNumbersOf(job).stream().map(Long::toUnsignedString).toList();
    }

    static List<Long> faultyNumbersOf(JobView job) {
        return job.result()
                .map(JobResult::diagnosis)
                .map(Diagnosis::faultySectors)
                .orElse(List.of());
    }

    private static Try recorded(JobView job, AttemptRecord record, List<Running> running) {
        AttemptId id = record.attempt();
        Optional<AttemptTimes> when = Optional.ofNullable(job.attemptTimes().get(id));
        return new Try(
                id.partition(),
                id.number(),
                record.gpu(),
                record.synth(),
                when.map(AttemptTimes::startedAt).orElse(null),
                when.map(AttemptTimes::endedAt).orElse(null),
                record.ending(),
                running.stream()
                        .filter(open ->
                                record.ending() == null && open.attempt().equals(id))
                        .map(Running::stage)
                        .findFirst()
                        .orElse(null),
                JobRow.shortened(record.reason()),
                job.proofs().stream()
                        .filter(proof -> record.ending() == Ending.PROVED && proof.partition() == id.partition())
                        .map(proof -> Times.of(proof.times()))
                        .findFirst()
                        .orElse(null));
    }
}
