package sluice.actors.host;

import org.apache.pekko.actor.typed.ActorRef;
import sluice.actors.protocol.Message;

/** The last step of sending a message. Tests put loss, delay and damage here. */
@FunctionalInterface
public interface Link {
    Link DIRECT = ActorRef::tell;

    void deliver(ActorRef<Message> to, Message message);
}
