package sluice.cluster;

import static java.util.Map.entry;

import java.util.Map;
import sluice.actors.protocol.Wire;
import sluice.actors.wire.Manifests;

/** The messages that form a cluster. */
public final class GreetingManifests implements Manifests {
    @Override
    public Map<String, Class<? extends Wire>> messages() {
        return Map.ofEntries(entry("hello", Greeting.Hello.class), entry("hello-answer", Greeting.Answer.class));
    }
}
