package sluice.actors.wire;

import static java.util.stream.Collectors.toUnmodifiableMap;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.cbor.CBORFactory;
import java.io.IOException;
import java.io.NotSerializableException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.pekko.actor.ExtendedActorSystem;
import org.apache.pekko.serialization.SerializerWithStringManifest;
import org.apache.pekko.serialization.jackson.JacksonObjectMapperProvider;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Writes a message as a fixed manifest and a CBOR map of its components. A reader skips components that it does not
 * know. A message or a constant that it does not know costs that one message, and is logged the first time.
 */
public class WireSerializer extends SerializerWithStringManifest {
    private static final Logger LOG = LoggerFactory.getLogger(WireSerializer.class);
    /** Pekko keeps those up to 40 for itself. */
    private static final int IDENTIFIER = 9822;

    private static final int MOST_COMPLAINTS = 100;

    private final int identifier;
    private final ObjectMapper cbor;
    private final Map<String, ? extends Class<?>> classes;
    private final Map<Class<?>, String> manifests;
    private final Set<String> dropped = ConcurrentHashMap.newKeySet();

    /** Pekko calls this. */
    public WireSerializer(ExtendedActorSystem system) {
        this(system, IDENTIFIER, Manifests.all());
    }

    protected WireSerializer(ExtendedActorSystem system, int identifier, Map<String, ? extends Class<?>> classes) {
        this.identifier = identifier;
        this.cbor = JacksonObjectMapperProvider.get(system).getOrCreate("jackson-cbor", Optional.of(new CBORFactory()));
        this.classes = classes;
        this.manifests = classes.entrySet().stream().collect(toUnmodifiableMap(Map.Entry::getValue, Map.Entry::getKey));
    }

    @Override
    public final int identifier() {
        return identifier;
    }

    @Override
    public final String manifest(Object message) {
        String manifest = manifests.get(message.getClass());
        if (manifest == null) {
            throw new IllegalArgumentException(message.getClass() + " is in no module's Manifests");
        }
        return manifest;
    }

    @Override
    public final byte[] toBinary(Object message) {
        try {
            return cbor.writeValueAsBytes(message);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public final Object fromBinary(byte[] bytes, String manifest) throws NotSerializableException {
        Class<?> type = classes.get(manifest);
        if (type == null) {
            throw drop(manifest, "this release has no such message");
        }
        try {
            return cbor.readValue(bytes, type);
        } catch (IOException e) {
            throw drop(manifest, e instanceof JsonProcessingException bad ? bad.getOriginalMessage() : e.toString());
        }
    }

    /** On this exception Pekko drops the message and keeps the connection. */
    private NotSerializableException drop(String manifest, String reason) {
        String complaint = "dropping '%s' messages from another node: %s"
                .formatted(manifest, reason)
                .replaceAll("\\p{Cntrl}", " ");
        if (dropped.size() < MOST_COMPLAINTS && dropped.add(manifest)) {
            LOG.warn("{}. 'sluice cluster status' shows each node's release", complaint);
        }
        return new NotSerializableException(complaint);
    }
}
