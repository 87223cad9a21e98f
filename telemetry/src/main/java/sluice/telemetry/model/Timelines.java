package sluice.telemetry.model;

import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import sluice.actors.model.Stage;
import sluice.actors.protocol.Status.GpuStatus;
import sluice.actors.protocol.Status.Span;

/** What each device has done lately, pieced together from overlapping reports. Any thread may use it. */
public final class Timelines {
    public static final long KEPT_MILLIS = 15 * 60_000;
    public static final int MOST_SPANS = 2_000;

    private static final Comparator<Span> IN_ORDER = Comparator.comparingLong(Span::start)
            .thenComparingLong(Span::millis)
            .thenComparing(Span::phase);

    /** A run of reports with no gap. */
    private record Watch(long from, long to) {}

    private final Map<String, NavigableSet<Span>> devices = new TreeMap<>();

    private final Map<String, Long> working = new HashMap<>();
    private final Map<String, Watch> watched = new HashMap<>();

    synchronized void add(GpuStatus device, long at) {
        watched.merge(
                device.name(),
                new Watch(at, at),
                (before, next) ->
                        at - before.to > ClusterModel.SILENCE ? next : new Watch(before.from, Math.max(at, before.to)));
        if (device.held().stream().anyMatch(held -> held.stage() == Stage.PROVING)) {
            working.putIfAbsent(device.name(), at);
        } else {
            working.remove(device.name());
        }
        NavigableSet<Span> spans = devices.computeIfAbsent(device.name(), _ -> new TreeSet<>(IN_ORDER));
        spans.addAll(device.timeline());
        while (spans.size() > MOST_SPANS) {
            long forgotten = end(spans.removeFirst());
            watched.computeIfPresent(device.name(), (_, watch) -> new Watch(Math.max(watch.from, forgotten), watch.to));
        }
    }

    synchronized void prune(long now) {
        for (NavigableSet<Span> spans : devices.values()) {
            while (!spans.isEmpty() && end(spans.first()) < now - KEPT_MILLIS) {
                spans.removeFirst();
            }
        }
        watched.values().removeIf(watch -> watch.to < now - KEPT_MILLIS);
        devices.values().removeIf(Set::isEmpty);
        working.keySet().retainAll(devices.keySet());
    }

    /** Those that ended after a time, oldest first. */
    public synchronized List<Span> of(String device, long since) {
        return devices.getOrDefault(device, Collections.emptyNavigableSet()).stream()
                .filter(span -> end(span) >= since)
                .toList();
    }

    /** Since when the device has reported without a gap, and all its spans are kept. Its work before that is unknown. */
    public synchronized long knownSince(String device) {
        Watch watch = watched.get(device);
        return watch == null ? 0 : watch.from;
    }

    /** A span is known only once it has ended. This is when the present one began, so that it is not taken for a gap. */
    public synchronized Optional<Long> workingSince(String device) {
        NavigableSet<Span> spans = devices.getOrDefault(device, Collections.emptyNavigableSet());
        return Optional.ofNullable(working.get(device))
                .map(since -> spans.isEmpty() ? since : Math.max(since, end(spans.last())));
    }

    public synchronized List<String> devices() {
        return List.copyOf(devices.keySet());
    }

    private static long end(Span span) {
        return span.start() + span.millis();
    }
}
