package sluice.actors.protocol;

import sluice.actors.model.Peer;
import sluice.actors.protocol.Message.ToCoordinator;
import sluice.actors.protocol.Message.ToGateway;

/** How a state machine speaks. Nothing blocks, and nothing is sure to arrive. */
public interface Outbox {
    void send(String address, Message message);

    default void send(Peer to, Message message) {
        send(to.address(), message);
    }

    void toCoordinator(ToCoordinator message);

    void toGateways(ToGateway message);
}
