package sluice.actors.wire;

import static java.util.stream.Collectors.toUnmodifiableMap;

import java.util.Map;
import java.util.ServiceLoader;
import sluice.actors.protocol.Wire;

/**
 * The names under which one module's messages cross the network. A class may be renamed or moved at will, but a manifest
 * never changes and is never used again. Each module lists its table in {@code META-INF/services}.
 */
public interface Manifests {
    Map<String, Class<? extends Wire>> messages();

    /** Those of every module. It throws if two use one name. */
    static Map<String, Class<? extends Wire>> all() {
        return ServiceLoader.load(Manifests.class, Manifests.class.getClassLoader()).stream()
                .flatMap(module -> module.get().messages().entrySet().stream())
                .collect(toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));
    }
}
