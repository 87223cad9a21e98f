package sluice.actors.attempts;

import static java.util.Objects.requireNonNull;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sluice.actors.model.AttemptId;
import sluice.actors.model.Credits;
import sluice.actors.model.Ending;
import sluice.actors.model.Epoch;
import sluice.actors.model.Peer;
import sluice.actors.model.WorkClass;
import sluice.actors.protocol.Message.Release;
import sluice.actors.protocol.Message.Reserve;
import sluice.actors.protocol.Sender;

/** A gateway's open attempts, and the Finalizer credits that they hold. */
final class Attempts {
    private final Credits credits;
    private final Sender sender;
    private final GatewayOrders orders;
    private final Lanes queue;
    private final Map<AttemptId, Attempt> open = new LinkedHashMap<>();
    private final int[] used = new int[WorkClass.values().length];
    /** Attempts whose job has ended while the Finalizer still has their sums. */
    private final Set<Attempt> orphans = new HashSet<>();

    Attempts(Credits credits, Sender sender, GatewayOrders orders, Lanes queue) {
        this.credits = credits;
        this.sender = sender;
        this.orders = orders;
        this.queue = queue;
    }

    @Nullable
    Attempt get(AttemptId id) {
        return open.get(id);
    }

    List<Attempt> all() {
        return List.copyOf(open.values());
    }

    boolean hasCredit(WorkClass work) {
        return used[work.ordinal()] < credits.of(work);
    }

    Credits inUse() {
        return Credits.from(work -> used[work.ordinal()]);
    }

    /** The credits that the Coordinator may fill, given that it no longer hears of orphans. */
    Credits grantable() {
        return Credits.from(work -> credits.of(work)
                - (int) orphans.stream()
                        .filter(orphan -> orphan.spec().work() == work)
                        .count());
    }

    void start(Partition partition, Epoch epoch, Peer gpu, Peer synth, long now) {
        var attempt = new Attempt(partition, epoch, gpu, synth, now);
        open.put(attempt.id, attempt);
        used[attempt.spec().work().ordinal()]++;
        partition.open.add(attempt);
        partition.job.started = true;
        queue.touch(partition.job);
        orders.prepare(attempt.spec(), attempt.record(null, ""));
    }

    /** Asks for the GPU slot, or renews its lease. */
    void reserve(Attempt attempt) {
        sender.out().send(attempt.gpu, new Reserve(attempt.epoch, requireNonNull(attempt.order)));
    }

    /** Stops an attempt that is not needed. If the Finalizer has it, its credit returns only with the verdict. */
    void cancel(Attempt attempt) {
        if (attempt.proved()) {
            attempt.partition.open.remove(attempt);
            orphans.add(attempt);
        } else {
            close(attempt, Ending.CANCELLED, "");
        }
    }

    /** Closes the attempt if it was cancelled while the Finalizer had it, and returns whether it was. */
    boolean closeIfOrphan(Attempt attempt) {
        boolean orphan = orphans.remove(attempt);
        if (orphan) {
            close(attempt, Ending.CANCELLED, "");
        }
        return orphan;
    }

    void close(Attempt attempt, Ending ending, String reason) {
        if (attempt.atGpu()) {
            sender.out().send(attempt.gpu, new Release(attempt.id));
        }
        open.remove(attempt.id);
        used[attempt.spec().work().ordinal()]--;
        attempt.partition.open.remove(attempt);
        queue.touch(attempt.partition.job);
        orders.dropInput(attempt.id);
        orders.attemptEnded(attempt.spec(), attempt.record(ending, reason));
    }
}
