package sluice.cluster;

import java.util.Map;
import org.apache.pekko.actor.ExtendedActorSystem;
import sluice.actors.wire.ProtocolRange;
import sluice.actors.wire.WireSerializer;

/**
 * The greetings of release 0.1.0, which reads nothing else that a later one sends. They are spoken only so that each side
 * can say why it refuses the other.
 */
public final class FirstRelease extends WireSerializer {
    static final ProtocolRange PROTOCOL = new ProtocolRange(1, 1);

    /** That of Pekko's {@code jackson-cbor}, whose place this takes. */
    private static final int IDENTIFIER = 33;

    sealed interface OldGreeting extends Bootstrap.Command {}

    record OldHello(int protocol, String name, NodeAddress from) implements OldGreeting {
        static OldHello of(Greeting.Hello hello) {
            return new OldHello(hello.protocol().newest(), hello.name(), hello.from());
        }

        Greeting.Hello translated() {
            return new Greeting.Hello(PROTOCOL, name, from, 0, 0);
        }
    }

    record OldAnswer(int protocol, NodeAddress from, long cluster, int voters, boolean whole, String refusal)
            implements OldGreeting {
        static OldAnswer of(Greeting.Answer answer) {
            return new OldAnswer(
                    answer.protocol().newest(),
                    answer.from(),
                    answer.cluster(),
                    answer.voters(),
                    answer.whole(),
                    answer.refusal());
        }

        Greeting.Answer translated() {
            return new Greeting.Answer(PROTOCOL, from, cluster, voters, whole, 0, 0, refusal);
        }
    }

    /** Pekko calls this. */
    public FirstRelease(ExtendedActorSystem system) {
        super(
                system,
                IDENTIFIER,
                Map.of(
                        "sluice.cluster.Greeting$Hello", OldHello.class,
                        "sluice.cluster.Greeting$Answer", OldAnswer.class));
    }
}
