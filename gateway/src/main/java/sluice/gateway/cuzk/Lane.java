package sluice.gateway.cuzk;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A budget of bytes that requests take in order of arrival. One larger than the whole budget goes alone. */
final class Lane {
    private final long budget;
    private final int maxWaiting;
    private final LinkedHashMap<Runnable, Long> waiting = new LinkedHashMap<>();
    private final Map<Runnable, Long> admitted = new HashMap<>();
    private long used;

    Lane(long budget, int maxWaiting) {
        this.budget = budget;
        this.maxWaiting = maxWaiting;
    }

    /**
     * Runs {@code onTurn} once {@code bytes} fit, perhaps at once. The callback also names the request in {@link #leave}.
     *
     * @return false if too many are waiting already
     */
    boolean enter(Runnable onTurn, long bytes) {
        synchronized (this) {
            if (waiting.size() >= maxWaiting) {
                return false;
            }
            waiting.put(onTurn, bytes);
        }
        admit().forEach(Runnable::run);
        return true;
    }

    /** Gives up a place in the queue or the bytes taken. Does nothing the second time. */
    void leave(Runnable onTurn) {
        synchronized (this) {
            waiting.remove(onTurn);
            Long bytes = admitted.remove(onTurn);
            used -= bytes == null ? 0 : bytes;
        }
        admit().forEach(Runnable::run);
    }

    synchronized long usedBytes() {
        return used;
    }

    synchronized int waiting() {
        return waiting.size();
    }

    private synchronized List<Runnable> admit() {
        List<Runnable> turns = new ArrayList<>();
        while (!waiting.isEmpty() && (used == 0 || used + waiting.firstEntry().getValue() <= budget)) {
            var next = waiting.pollFirstEntry();
            admitted.put(next.getKey(), next.getValue());
            used += next.getValue();
            turns.add(next.getKey());
        }
        return turns;
    }
}
