package sluice.actors.host;

import static java.util.Objects.requireNonNull;

import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.LongFunction;
import java.util.function.ObjLongConsumer;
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
import sluice.actors.protocol.Status;

/**
 * The state, threads and memory of one actor. It outlives that actor: when an actor system restarts, jobs and loaded
 * parameters stay, and news from its threads waits for the next actor.
 *
 * <p>A subclass touches its state only in the methods that the actor calls, and in events given to {@link #post}. None
 * of those may block. If one throws, the actor is restarted, and nothing else runs until {@link #recover} has.
 *
 * @param <M> the messages of its own protocol
 */
public abstract class ActorHost<M extends Message> implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ActorHost.class);

    private record Life(ActorRef<Message> actor, Peer self, Outbox outbox) {}

    private final String name;
    private final Role role;
    private final Class<M> protocol;
    private final Timing timing;
    private final SteadyClock clock;
    private final Queue<LongConsumer> events = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean waking = new AtomicBoolean();
    private volatile @Nullable Life life;
    private volatile boolean silent;
    private volatile int recoveries;
    private @Nullable Throwable unrecovered;

    protected ActorHost(String name, Role role, Class<M> protocol, Timing timing) {
        this.name = name;
        this.role = role;
        this.protocol = protocol;
        this.timing = timing;
        this.clock = new SteadyClock(timing);
    }

    public final String name() {
        return name;
    }

    public final Role role() {
        return role;
    }

    /** Where its messages go, while it has an actor. */
    public final Optional<String> address() {
        return Optional.ofNullable(life).map(current -> current.self.address());
    }

    /** Completes when it has loaded, warmed and tested what it must. */
    public CompletableFuture<Void> ready() {
        return CompletableFuture.completedFuture(null);
    }

    /** Stops its threads and frees its memory. Its actor should have stopped first. */
    @Override
    public void close() {}

    /** Begins a life as a new incarnation: at the start, in each new actor system, and after {@link #recover}. */
    protected void join(Peer self, Outbox outbox, long now) {}

    protected abstract void receive(M message, long now);

    protected void tick(long now) {}

    /** Its failure policy: replaces all that the failed handler may have left half changed, or ends the process. */
    protected abstract void recover(Throwable failure, long now);

    protected abstract Status status(long now);

    protected void control(Control order, long now) {
        order.replyTo().tell(ControlResult.refused(name, name + " is not a worker"));
    }

    protected final Timing timing() {
        return timing;
    }

    protected final void send(String address, Message message) {
        requireNonNull(life).outbox.send(address, message);
    }

    /** Runs an event on the actor, with the time. Any thread may call this, and events run in order. */
    protected final void post(LongConsumer event) {
        events.add(event);
        Life current = life;
        if (current != null && waking.compareAndSet(false, true)) {
            current.actor.tell(Signal.WAKE);
        }
    }

    /** As {@link #post}, for news that concerns the present state alone: it is dropped once that has been replaced. */
    protected final Consumer<LongConsumer> untilRecovery() {
        int state = recoveries;
        return event -> post(now -> {
            if (state == recoveries) {
                event.accept(now);
            }
        });
    }

    /** Gives a future's value to the present state. If the future fails, so does the actor. */
    protected final <T> void whenDone(CompletableFuture<T> future, ObjLongConsumer<T> event) {
        Consumer<LongConsumer> actor = untilRecovery();
        var _ = future.whenComplete((_, _) -> actor.accept(now -> event.accept(future.join(), now)));
    }

    /** Runs an event that has an answer. The future completes on the actor, so what follows it must not block. */
    protected final <T> CompletableFuture<T> ask(LongFunction<T> event) {
        var answer = new CompletableFuture<T>();
        post(now -> {
            try {
                answer.complete(event.apply(now));
            } catch (RuntimeException e) {
                answer.completeExceptionally(e);
                throw e;
            }
        });
        return answer;
    }

    /** From now on it answers only queries, so that its peers treat it as the dead node that it is about to be. */
    protected final void fallSilent() {
        silent = true;
    }

    /** Runs a last event on the calling thread, whether or not there still is an actor, and falls silent. */
    protected final synchronized void runLast(Runnable event) {
        silent = true;
        event.run();
    }

    // The lock orders the last message of one actor before the first of the next.
    final synchronized void attach(ActorRef<Message> actor, Peer self, Outbox outbox) {
        life = new Life(actor, self, outbox);
        Throwable failure = unrecovered;
        if (failure != null) {
            recoveries = recoveries + 1;
            run(now -> recover(failure, now));
            unrecovered = null;
        }
        run(now -> join(self, outbox, now));
        runEvents();
    }

    final synchronized void detach(ActorRef<Message> actor) {
        Life current = life;
        if (current != null && current.actor.equals(actor)) {
            life = null;
        }
    }

    final synchronized void handle(Message message) {
        switch (message) {
            case Query query -> query.replyTo().tell(status(clock.now()));
            case Signal.WAKE -> runEvents();
            case Signal.TICK -> run(this::tick);
            case Control order -> run(now -> control(order, now));
            case Message own when protocol.isInstance(own) -> run(now -> receive(protocol.cast(own), now));
            default -> LOG.debug("{} was sent a {}, which is not its to handle", name, message.getClass());
        }
    }

    private void runEvents() {
        waking.set(false);
        for (LongConsumer event = events.poll(); event != null; event = events.poll()) {
            run(event);
        }
    }

    private void run(LongConsumer event) {
        try {
            if (!silent) {
                event.accept(clock.now());
            }
        } catch (RuntimeException | AssertionError e) {
            unrecovered = e;
            throw e;
        }
    }
}
