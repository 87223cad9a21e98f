package sluice.actors.vitals;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import org.apache.pekko.actor.AbstractExtensionId;
import org.apache.pekko.actor.ActorPath;
import org.apache.pekko.actor.ClassicActorSystemProvider;
import org.apache.pekko.actor.ExtendedActorSystem;
import org.apache.pekko.actor.Extension;
import org.apache.pekko.actor.typed.ActorRef;
import sluice.actors.host.ActorHost;
import sluice.actors.protocol.Message;

/** The actors of one system, known by their mailboxes. Any thread may read it, and no stuck actor can delay that. */
public final class Vitals implements Extension {
    private static final AbstractExtensionId<Vitals> ID = new AbstractExtensionId<>() {
        @Override
        public Vitals createExtension(ExtendedActorSystem system) {
            return new Vitals();
        }
    };

    private final Map<String, Meter> meters = new ConcurrentSkipListMap<>();
    private final Map<String, ActorRef<Message>> parties = new ConcurrentHashMap<>();

    private Vitals() {}

    public static Vitals of(ClassicActorSystemProvider system) {
        return ID.get(system);
    }

    /** Says which station an actor drives. */
    public void enrol(ActorRef<Message> actor, ActorHost station) {
        parties.put(station.name(), actor);
        meterAt(actor.path().toStringWithoutAddress()).ifPresent(meter -> meter.drives(station));
    }

    /** The latest actor of each station, by the station's name. It may have stopped. */
    public Map<String, ActorRef<Message>> parties() {
        return Map.copyOf(parties);
    }

    /** In order of path. An actor that has stopped is listed until another takes its path. */
    public List<Reading> read() {
        return meters.values().stream()
                .filter(meter -> !meter.forgettable())
                .map(Meter::read)
                .toList();
    }

    /** Newest first. */
    public List<Receipt> latestMessages(String path) {
        return meterAt(path).map(Meter::latest).orElse(List.of());
    }

    Meter meter(ActorPath path) {
        meters.values().removeIf(Meter::forgettable);
        var meter = new Meter(path);
        meters.put(path.toStringWithoutAddress(), meter);
        return meter;
    }

    private Optional<Meter> meterAt(String path) {
        return Optional.ofNullable(meters.get(path));
    }
}
