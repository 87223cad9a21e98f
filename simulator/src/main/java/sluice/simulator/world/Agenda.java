package sluice.simulator.world;

import java.util.PriorityQueue;
import java.util.function.BooleanSupplier;

/** The virtual clock, and what is due. Events at the same time run in the order in which they were planned. */
public final class Agenda {
    private record Event(long time, long order, Runnable action) implements Comparable<Event> {
        @Override
        public int compareTo(Event other) {
            return time != other.time ? Long.compare(time, other.time) : Long.compare(order, other.order);
        }
    }

    private final PriorityQueue<Event> events = new PriorityQueue<>();
    private long now;
    private long planned;

    public long now() {
        return now;
    }

    void at(long time, Runnable action) {
        events.add(new Event(Math.max(time, now), planned++, action));
    }

    void after(long delay, Runnable action) {
        at(now + delay, action);
    }

    /** Runs events until a time, or until the condition holds. Returns whether it does. */
    public boolean run(long until, BooleanSupplier done) {
        while (!done.getAsBoolean()) {
            Event next = events.peek();
            if (next == null || next.time > until) {
                now = Math.max(now, until);
                return false;
            }
            now = events.remove().time;
            next.action.run();
        }
        return true;
    }
}
