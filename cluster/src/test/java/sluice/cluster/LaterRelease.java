package sluice.cluster;

import java.util.HashMap;
import java.util.Map;
import org.apache.pekko.actor.ExtendedActorSystem;
import org.apache.pekko.actor.typed.ActorRef;
import sluice.actors.protocol.Status;
import sluice.actors.protocol.Wire;
import sluice.actors.wire.Manifests;
import sluice.actors.wire.WireSerializer;

/** The wire of a release that has a message, a constant and a component more than this one. */
public final class LaterRelease extends WireSerializer {
    record NewMessage(String text) implements Wire {}

    record NewConstant(String action) implements Wire {}

    record NewComponent(Map<String, Integer> extra, ActorRef<Status> replyTo) implements Wire {}

    public LaterRelease(ExtendedActorSystem system) {
        super(system, new WireSerializer(system).identifier(), messages());
    }

    private static Map<String, Class<? extends Wire>> messages() {
        Map<String, Class<? extends Wire>> all = new HashMap<>(Manifests.all());
        all.putAll(Map.of("novelty", NewMessage.class, "control", NewConstant.class, "query", NewComponent.class));
        return all;
    }
}
