package sluice.actors.protocol;

/** How a party speaks. Nothing blocks, and nothing is sure to arrive. */
public interface Outbox {
    void send(Peer to, Message message);

    void toCoordinator(Message message);

    void toGateways(Message message);
}
