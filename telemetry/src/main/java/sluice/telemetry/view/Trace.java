package sluice.telemetry.view;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import sluice.actors.protocol.Status.Span;
import sluice.telemetry.jobs.JobDetail;
import sluice.telemetry.jobs.JobQuery;
import sluice.telemetry.jobs.JobRow;
import sluice.telemetry.model.ClusterModel;
import sluice.telemetry.model.History;
import sluice.telemetry.model.JobSearch;

/** The recent past in Chrome's trace event format, which Perfetto opens. Its times are microseconds since 1970. */
public final class Trace {
    private static final int DEVICES = 1;
    private static final int JOBS = 2;
    private static final int QUEUE = 3;

    private final List<Map<String, Object>> events = new ArrayList<>();
    private final long now;
    private int tracks = QUEUE;

    private Trace(long now) {
        this.now = now;
    }

    public static Map<String, Object> of(ClusterModel model, JobSearch jobs) {
        var trace = new Trace(model.snapshot().at());
        trace.name("process_name", DEVICES, 0, "Devices");
        trace.name("process_name", JOBS, 0, "Jobs");
        trace.name("process_name", QUEUE, 0, "Queue");
        model.timelines()
                .devices()
                .forEach(device -> trace.device(device, model.timelines().of(device, 0)));
        Stream.of(JobRow.State.RUNNING, JobRow.State.COMPLETED, JobRow.State.FAILED)
                .flatMap(state -> jobs.search(new JobQuery("", null, null, state, null, JobQuery.MOST)).jobs().stream())
                .sorted(Comparator.comparing(JobRow::cursor))
                .forEach(row -> trace.job(jobs.find(row.id())));
        trace.queue(model.history().view());
        return Map.of("displayTimeUnit", "ms", "traceEvents", trace.events);
    }

    /** Slices of one track may not overlap, and whole milliseconds can make neighbours seem to. */
    private void device(String name, List<Span> spans) {
        int track = track(DEVICES, name);
        long free = 0;
        for (Span span : spans) {
            long start = Math.max(span.start(), free);
            free = Math.max(start, span.start() + span.millis());
            slice(DEVICES, track, ApiJson.word(span.phase()), start, free, Map.of("circuit", span.circuit()));
        }
    }

    private void job(JobDetail detail) {
        JobRow job = detail.job();
        String title = job.requestId().isEmpty() ? job.id() : job.requestId();
        slice(
                JOBS,
                track(JOBS, title),
                job.circuit(),
                job.acceptedAt(),
                Objects.requireNonNullElse(job.endedAt(), now),
                Map.of("job", job.id(), "miner", job.miner(), "state", job.state(), "error", job.error()));
        for (JobDetail.Try attempt : detail.attempts()) {
            Long start = attempt.startedAt();
            if (start != null) {
                String name = "partition " + attempt.partition() + ", attempt " + attempt.number();
                slice(
                        JOBS,
                        track(JOBS, title + " " + name),
                        name,
                        start,
                        Objects.requireNonNullElse(attempt.endedAt(), now),
                        attempt);
            }
        }
    }

    private void queue(History.View history) {
        for (int i = 0; i < history.at().size(); i++) {
            Map<String, Integer> counts = Map.of(
                    "unfinished jobs", history.unfinishedJobs().get(i),
                    "waiting partitions", history.waitingPartitions().get(i));
            events.add(Map.of(
                    "ph", "C", "pid", QUEUE, "name", "queue", "ts", history.at().get(i) * 1000, "args", counts));
        }
    }

    private int track(int group, String name) {
        name("thread_name", group, ++tracks, name);
        return tracks;
    }

    private void name(String what, int group, int track, String name) {
        events.add(Map.of("ph", "M", "name", what, "pid", group, "tid", track, "args", Map.of("name", name)));
    }

    private void slice(int group, int track, String name, long start, long end, Object details) {
        long micros = Math.max(0, end - start) * 1000;
        events.add(Map.of(
                "ph",
                "X",
                "pid",
                group,
                "tid",
                track,
                "name",
                name,
                "ts",
                start * 1000,
                "dur",
                micros,
                "args",
                details));
    }
}
