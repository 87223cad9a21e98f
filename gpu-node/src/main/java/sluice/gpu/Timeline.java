package sluice.gpu;

import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import sluice.actors.host.Threads;
import sluice.actors.protocol.Status.Span;
import sluice.groth16.prover.Checkpoint.Phase;

/** What the device has done most recently, and how long it has worked in all. Any thread may read it. */
final class Timeline {
    private static final int SPANS = 256;

    private final Deque<Span> spans = new ArrayDeque<>();
    private long busyNanos;

    /** Times the phases of one call to the backend. Only the device's thread uses it. */
    final class Stopwatch {
        private final String circuit;
        private final Map<Phase, Long> nanos = new EnumMap<>(Phase.class);
        private Phase phase;
        private long since = System.nanoTime();

        private Stopwatch(String circuit, Phase first) {
            this.circuit = circuit;
            this.phase = first;
        }

        /** A slice of this phase comes next. {@code interlude} runs first, and returns whether it took any time. */
        void before(Phase next, BooleanSupplier interlude) {
            long end = System.nanoTime();
            boolean interrupted = interlude.getAsBoolean();
            if (interrupted || next != phase) {
                charge(end);
                phase = next;
                since = interrupted ? System.nanoTime() : end;
            }
        }

        void stop() {
            long end = System.nanoTime();
            charge(end);
            since = end;
        }

        /** Each of several partitions' share of the time, in milliseconds. */
        long share(int partitions) {
            return nanos.values().stream().mapToLong(Long::longValue).sum() / partitions / 1_000_000;
        }

        Map<Phase, Long> phaseShares(int partitions) {
            Map<Phase, Long> shares = new EnumMap<>(nanos);
            shares.replaceAll((_, total) -> total / partitions / 1_000_000);
            return shares;
        }

        private void charge(long end) {
            nanos.merge(phase, end - since, Long::sum);
            add(
                    new Span(
                            circuit,
                            phase,
                            System.currentTimeMillis() - Threads.millisSince(since),
                            (end - since) / 1_000_000),
                    end - since);
        }
    }

    Stopwatch start(String circuit, Phase first) {
        return new Stopwatch(circuit, first);
    }

    synchronized List<Span> spans() {
        return spans.stream().sorted(Comparator.comparingLong(Span::start)).toList();
    }

    synchronized long busyMillis() {
        return busyNanos / 1_000_000;
    }

    private synchronized void add(Span span, long nanos) {
        busyNanos += nanos;
        spans.add(span);
        if (spans.size() > SPANS) {
            spans.remove();
        }
    }
}
