package sluice.telemetry.agent;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import sluice.actors.vitals.Reading;
import sluice.telemetry.report.NodeReport;

/** Turns successive readings of a process's actors into rates and restarts. One thread uses it. */
final class ActorCensus {
    /** No handler may block, and ticks come every second, so a wait this long is a fault. */
    static final long STUCK_MILLIS = 5_000;

    /** What has not moved for this many milliseconds is not expected to. */
    static final long HOPELESS_MILLIS = 60_000;

    private static final int READINGS_KEPT = 10;

    private record Past(long at, Reading reading) {}

    private static final class Course {
        final Deque<Past> readings = new ArrayDeque<>();
        int restarts;
    }

    private final Map<String, Course> courses = new HashMap<>();

    /** @param now milliseconds on a steady clock */
    List<NodeReport.Actor> update(List<Reading> readings, long now) {
        if (!readings.isEmpty()) {
            courses.keySet().retainAll(readings.stream().map(Reading::path).collect(Collectors.toSet()));
        }
        return readings.stream().map(reading -> describe(reading, now)).toList();
    }

    /** A line for each actor that has been stuck for long. Any thread may call this. */
    static List<String> hopeless(List<Reading> readings) {
        return readings.stream()
                .filter(reading -> !reading.stopped() && reading.delayMillis() >= HOPELESS_MILLIS)
                .map(reading -> reading.path() + " has been stuck for " + reading.delayMillis() / 1000 + " s")
                .toList();
    }

    private NodeReport.Actor describe(Reading reading, long now) {
        Course course = courses.computeIfAbsent(reading.path(), _ -> new Course());
        if (!course.readings.isEmpty() && course.readings.getLast().reading.life() != reading.life()) {
            course.restarts++;
            course.readings.clear();
        }
        course.readings.addLast(new Past(now, reading));
        Past oldest =
                course.readings.size() > READINGS_KEPT ? course.readings.removeFirst() : course.readings.getFirst();
        long handled = reading.handled() - oldest.reading.handled();
        long nanos = reading.handlingNanos() - oldest.reading.handlingNanos();
        return new NodeReport.Actor(
                reading.path(),
                reading.party(),
                state(reading),
                reading.mailbox(),
                reading.handled(),
                Math.round(handled * 10_000.0 / Math.max(1, now - oldest.at)) / 10.0,
                Math.round(nanos / 100.0 / Math.max(1, handled)) / 10.0,
                reading.delayMillis(),
                course.restarts,
                reading.lastFailure());
    }

    private static NodeReport.Actor.State state(Reading reading) {
        if (reading.stopped()) {
            return NodeReport.Actor.State.STOPPED;
        }
        return reading.delayMillis() >= STUCK_MILLIS ? NodeReport.Actor.State.STUCK : NodeReport.Actor.State.RUNNING;
    }
}
