package sluice.actors.vitals;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.pekko.actor.ActorPath;
import org.apache.pekko.actor.ActorRef;
import org.apache.pekko.dispatch.Envelope;
import org.apache.pekko.dispatch.MessageQueue;
import org.jspecify.annotations.Nullable;
import sluice.actors.model.Role;

/**
 * One actor's queue of messages, with its figures. After each message Pekko's thread either takes the next or asks
 * whether there is one, so the handling of a message is timed from its removal until one of those two calls.
 */
final class Meter implements MessageQueue {
    private static final int MESSAGES_KEPT = 24;

    private record Waiting(Envelope envelope, long since) {}

    private final ActorPath path;
    private final Queue<Waiting> queue = new ConcurrentLinkedQueue<>();
    private final AtomicInteger depth = new AtomicInteger();
    private final Deque<Receipt> latest = new ArrayDeque<>();
    private volatile String name = "";
    private volatile @Nullable Role role;
    private volatile @Nullable Thread handler;
    private volatile boolean stopped;
    private @Nullable Failure lastFailure;
    private int failures;
    private long handlingSince;
    private long handled;
    private long handlingNanos;

    Meter(ActorPath path) {
        this.path = path;
    }

    void name(String clusterWide, Role itsRole) {
        name = clusterWide;
        role = itsRole;
    }

    synchronized void failed(Failure failure) {
        lastFailure = failure;
        failures++;
    }

    @Override
    public void enqueue(ActorRef receiver, Envelope envelope) {
        depth.incrementAndGet();
        queue.add(new Waiting(envelope, System.nanoTime()));
    }

    @Override
    public synchronized @Nullable Envelope dequeue() {
        finish();
        Waiting next = queue.poll();
        if (next == null) {
            return null;
        }
        depth.decrementAndGet();
        handler = Thread.currentThread();
        handlingSince = System.nanoTime();
        Receipt.of(next.envelope.message(), role).ifPresent(this::remember);
        return next.envelope;
    }

    @Override
    public int numberOfMessages() {
        return depth.get();
    }

    @Override
    public boolean hasMessages() {
        synchronized (this) {
            if (Thread.currentThread().equals(handler)) {
                finish();
            }
        }
        return !queue.isEmpty();
    }

    @Override
    public synchronized void cleanUp(ActorRef owner, MessageQueue deadLetters) {
        finish();
        stopped = true;
        for (Waiting left = queue.poll(); left != null; left = queue.poll()) {
            depth.decrementAndGet();
            deadLetters.enqueue(owner, left.envelope);
        }
    }

    /** An actor without a name of its own is not coming back, so its end is no news. */
    boolean forgettable() {
        return stopped && path.toStringWithoutAddress().contains("/$");
    }

    synchronized List<Receipt> latest() {
        return List.copyOf(latest);
    }

    synchronized Reading read() {
        long now = System.nanoTime();
        Waiting first = queue.peek();
        long delay = Math.max(handler == null ? 0 : now - handlingSince, first == null ? 0 : now - first.since);
        return new Reading(
                path.toStringWithoutAddress(),
                path.uid() + failures,
                name,
                stopped,
                depth.get(),
                handled,
                handlingNanos,
                TimeUnit.NANOSECONDS.toMillis(delay),
                lastFailure);
    }

    private void remember(Receipt receipt) {
        latest.removeIf(receipt::replaces);
        latest.addFirst(receipt);
        if (latest.size() > MESSAGES_KEPT) {
            latest.removeLast();
        }
    }

    private void finish() {
        if (handler != null) {
            handler = null;
            handled++;
            handlingNanos += System.nanoTime() - handlingSince;
        }
    }
}
