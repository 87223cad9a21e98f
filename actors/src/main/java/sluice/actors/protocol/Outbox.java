package sluice.actors.protocol;

import sluice.actors.model.Peer;

/** How a party speaks. Nothing blocks, and nothing is sure to arrive. */
public interface Outbox {
    void send(String address, Message message);

    default void send(Peer to, Message message) {
        send(to.address(), message);
    }

    void toCoordinator(Message message);

    void toGateways(Message message);
}
