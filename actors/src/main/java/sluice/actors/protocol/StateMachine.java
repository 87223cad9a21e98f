package sluice.actors.protocol;

import sluice.actors.model.Peer;

/**
 * One side of the protocol, as a deterministic state machine with no clock, thread or network of its own. An actor
 * drives it in production and the simulator in virtual time. Times are milliseconds on any steady clock.
 *
 * @param <M> the messages that it takes
 */
public interface StateMachine<M extends Message> {
    /** Begins a life under this identity. It comes first, and again if the actor system is restarted. */
    void join(Peer self, Outbox outbox, long now);

    void receive(M message, long now);

    /** Called once for each {@link Timing#tick}. */
    void tick(long now);
}
