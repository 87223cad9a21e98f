package sluice.actors.host;

import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongConsumer;
import org.apache.pekko.actor.typed.ActorRef;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sluice.actors.model.Peer;
import sluice.actors.model.Role;
import sluice.actors.model.Timing;
import sluice.actors.protocol.ControlResult;
import sluice.actors.protocol.Message;
import sluice.actors.protocol.Message.Control;
import sluice.actors.protocol.Message.Query;
import sluice.actors.protocol.Message.Signal;
import sluice.actors.protocol.Outbox;
import sluice.actors.protocol.StateMachine;
import sluice.actors.protocol.Status;
import sluice.actors.vitals.Failure;

/**
 * A {@link StateMachine} with the threads and memory that it commands. An actor drives it, and it outlives that actor: when an
 * actor system restarts, jobs and loaded parameters stay, and news from its threads waits for the next actor.
 *
 * <p>A subclass touches its party only in the methods that the actor calls, and in events given to {@link #post}.
 * None of those may block.
 */
public abstract class ActorHost implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ActorHost.class);

    private final String name;
    private final Role role;
    private final SteadyClock clock;
    private final Queue<LongConsumer> events = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean waking = new AtomicBoolean();
    private volatile @Nullable ActorRef<Message> actor;
    private volatile boolean dead;
    private volatile @Nullable Failure lastFailure;

    protected ActorHost(String name, Role role, Timing timing) {
        this.name = name;
        this.role = role;
        this.clock = new SteadyClock(timing);
    }

    public final String name() {
        return name;
    }

    public final Role role() {
        return role;
    }

    /** The last event that it could not handle. */
    public final @Nullable Failure lastFailure() {
        return lastFailure;
    }

    /** Completes when it has loaded, warmed and tested what it must. */
    public CompletableFuture<Void> ready() {
        return CompletableFuture.completedFuture(null);
    }

    /** Stops its threads and frees its memory. Its actor should have stopped first. */
    @Override
    public void close() {}

    protected abstract StateMachine party();

    protected abstract Status status(long now);

    /** Called on each tick, before the party's own. */
    protected void onTick(long now) {}

    protected void control(Control order, long now) {
        order.replyTo().tell(ControlResult.refused(name, name + " is not a worker"));
    }

    /** Runs an event on the actor, with the time. Any thread may call this, and events run in order. */
    protected final void post(LongConsumer event) {
        events.add(event);
        ActorRef<Message> current = actor;
        if (current != null && waking.compareAndSet(false, true)) {
            current.tell(Signal.WAKE);
        }
    }

    /** From now on it answers only queries, so that its peers treat it as the dead node that it is about to be. */
    protected final void fallSilent() {
        dead = true;
    }

    // The lock is never contended. It orders the last message of one actor before the first of the next.
    final synchronized void attach(ActorRef<Message> newActor, Peer self, Outbox outbox) {
        actor = newActor;
        guarded(now -> party().join(self, outbox, now));
        runEvents();
    }

    final synchronized void detach(ActorRef<Message> oldActor) {
        if (oldActor.equals(actor)) {
            actor = null;
        }
    }

    final synchronized void handle(Message message) {
        switch (message) {
            case Query query -> query.replyTo().tell(status(clock.now()));
            case Signal.WAKE -> runEvents();
            case Signal.TICK -> {
                guarded(this::onTick);
                guarded(party()::tick);
            }
            case Control order -> guarded(now -> control(order, now));
            default -> guarded(now -> party().receive(message, now));
        }
    }

    private void runEvents() {
        waking.set(false);
        for (LongConsumer event = events.poll(); event != null; event = events.poll()) {
            guarded(event);
        }
    }

    /** One bad message must not take down the jobs of every other. */
    private void guarded(LongConsumer event) {
        try {
            if (!dead) {
                event.accept(clock.now());
            }
        } catch (RuntimeException e) {
            lastFailure = Failure.now(e.toString());
            LOG.error("{} dropped an event that it could not handle", name, e);
        }
    }
}
