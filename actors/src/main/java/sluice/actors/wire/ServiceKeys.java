package sluice.actors.wire;

import org.apache.pekko.actor.typed.receptionist.ServiceKey;

/** Keys for the Receptionist that outlive the renaming of a class. */
public final class ServiceKeys {
    private ServiceKeys() {}

    /** Pekko sends the name of a key's class and compares it, so every key is given the same class. */
    @SuppressWarnings("unchecked") // The id alone says which messages the actors take.
    public static <T> ServiceKey<T> of(String id) {
        return (ServiceKey<T>) ServiceKey.create(Object.class, id);
    }
}
