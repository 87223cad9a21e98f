package sluice.actors.vitals;

import com.typesafe.config.Config;
import org.apache.pekko.actor.ActorRef;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.dispatch.MailboxType;
import org.apache.pekko.dispatch.MessageQueue;
import scala.Option;

/**
 * The mailbox of every typed actor, by {@code application.conf}, whose users' copies name this class. An interceptor
 * would not do: it sees neither how many messages wait, nor for how long, nor Pekko's own actors.
 */
public final class MeteredMailbox implements MailboxType {
    @SuppressWarnings("UnusedVariable") // Pekko looks for this signature.
    public MeteredMailbox(ActorSystem.Settings settings, Config config) {}

    @Override
    public MessageQueue create(Option<ActorRef> owner, Option<ActorSystem> system) {
        return Vitals.of(system.get()).meter(owner.get().path());
    }
}
