package sluice.dashboard;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import sluice.actors.protocol.Status.GpuStatus;
import sluice.actors.protocol.Status.Span;

/** What each device has done lately, pieced together from overlapping reports. Any thread may use it. */
final class Timelines {
    static final long KEPT_MILLIS = 15 * 60_000;
    static final int MOST_SPANS = 2_000;

    private static final Comparator<Span> IN_ORDER = Comparator.comparingLong(Span::start)
            .thenComparingLong(Span::millis)
            .thenComparing(Span::phase);

    private final Map<String, NavigableSet<Span>> devices = new TreeMap<>();

    synchronized void add(GpuStatus device) {
        NavigableSet<Span> spans = devices.computeIfAbsent(device.name(), _ -> new TreeSet<>(IN_ORDER));
        spans.addAll(device.timeline());
        while (spans.size() > MOST_SPANS) {
            spans.removeFirst();
        }
    }

    synchronized void prune(long now) {
        for (NavigableSet<Span> spans : devices.values()) {
            while (!spans.isEmpty() && end(spans.first()) < now - KEPT_MILLIS) {
                spans.removeFirst();
            }
        }
        devices.values().removeIf(Set::isEmpty);
    }

    /** Those that ended after a time, oldest first. */
    synchronized List<Span> of(String device, long since) {
        return devices.getOrDefault(device, Collections.emptyNavigableSet()).stream()
                .filter(span -> end(span) >= since)
                .toList();
    }

    synchronized List<String> devices() {
        return List.copyOf(devices.keySet());
    }

    private static long end(Span span) {
        return span.start() + span.millis();
    }
}
