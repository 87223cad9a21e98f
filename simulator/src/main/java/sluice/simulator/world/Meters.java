package sluice.simulator.world;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import org.jspecify.annotations.Nullable;

/** Totals over a window of virtual time, so that the start and the end of a run can be left out. */
public final class Meters {
    /** A sum of amounts that occur within the window. */
    public final class Count {
        public long total;

        void add(long amount) {
            total += inWindow() ? amount : 0;
        }
    }

    /** A sum of stretches of time, each starting now and cut to the window. */
    public final class Busy {
        long millis;

        void add(long length) {
            millis += Math.max(0, Math.min(agenda.now() + length, until) - Math.max(agenda.now(), from));
        }

        /** The share of the window for which this many threads or devices were busy. */
        public double share(int workers) {
            return (double) millis / workers / (until - from);
        }
    }

    public final Busy proving = new Busy();
    final Busy loading = new Busy();
    public final Busy synthesis = new Busy();
    public final Busy finalizing = new Busy();
    public final Count partitions = new Count();
    public final Count batches = new Count();
    public final Count reports = new Count();
    public final Count schedulerNanos = new Count();
    /** The most witness slots in use on one GPU node, at any time. */
    public int peakWitnesses;

    private final Agenda agenda;
    private long from;
    private long until = Long.MAX_VALUE;
    private @Nullable ThreadMXBean cpu;

    Meters(Agenda agenda) {
        this.agenda = agenda;
    }

    /** Sets the window, and starts measuring the scheduler's real CPU time within it. */
    public void measure(long start, long end) {
        from = start;
        until = end;
        cpu = ManagementFactory.getThreadMXBean();
    }

    void timeScheduler(Runnable step) {
        ThreadMXBean clock = cpu;
        if (clock == null) {
            step.run();
        } else {
            long start = clock.getCurrentThreadCpuTime();
            step.run();
            schedulerNanos.add(clock.getCurrentThreadCpuTime() - start);
        }
    }

    private boolean inWindow() {
        return agenda.now() >= from && agenda.now() < until;
    }
}
