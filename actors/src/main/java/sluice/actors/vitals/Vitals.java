package sluice.actors.vitals;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.TimeUnit;
import org.apache.pekko.actor.AbstractExtensionId;
import org.apache.pekko.actor.ActorPath;
import org.apache.pekko.actor.ClassicActorSystemProvider;
import org.apache.pekko.actor.ExtendedActorSystem;
import org.apache.pekko.actor.Extension;
import org.apache.pekko.actor.typed.ActorRef;
import sluice.actors.model.Role;
import sluice.actors.protocol.Message;

/** The actors of one system, with their mailboxes and failures. Any thread may read it, and no stuck actor delays that. */
public final class Vitals implements Extension {
    /** An actor that fails this often, never running for long in between, cannot be brought back. */
    private static final int HOPELESS_STREAK = 5;

    private static final long GOOD_LIFE_NANOS = TimeUnit.SECONDS.toNanos(30);

    private static final AbstractExtensionId<Vitals> ID = new AbstractExtensionId<>() {
        @Override
        public Vitals createExtension(ExtendedActorSystem system) {
            return new Vitals();
        }
    };

    /** @param at by the nano clock */
    private record Streak(int failures, long at, String reason) {
        boolean unbroken() {
            return System.nanoTime() - at < GOOD_LIFE_NANOS;
        }
    }

    private final Map<String, Meter> meters = new ConcurrentSkipListMap<>();
    private final Map<String, Streak> streaks = new ConcurrentSkipListMap<>();
    private final Map<String, ActorRef<Message>> parties = new ConcurrentHashMap<>();

    private Vitals() {}

    public static Vitals of(ClassicActorSystemProvider system) {
        return ID.get(system);
    }

    /** Gives an actor of the protocol its cluster-wide name. */
    public void enrol(ActorRef<Message> actor, String name, Role role) {
        parties.put(name, actor);
        meterAt(actor.path().toStringWithoutAddress()).ifPresent(meter -> meter.name(name, role));
    }

    /** The latest actor of each cluster-wide name. It may have stopped. */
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

    /** A line for each actor that restarts do not bring back. */
    public List<String> failing() {
        return streaks.entrySet().stream()
                .filter(actor -> actor.getValue().failures >= HOPELESS_STREAK
                        && actor.getValue().unbroken())
                .map(actor -> "%s has failed %d times in a row: %s"
                        .formatted(actor.getKey(), actor.getValue().failures, actor.getValue().reason))
                .toList();
    }

    /** Returns whether the failure follows a good life. */
    boolean failed(String path, String reason) {
        meterAt(path).ifPresent(meter -> meter.failed(Failure.now(reason)));
        Streak streak = streaks.compute(
                path,
                (_, old) ->
                        new Streak(old != null && old.unbroken() ? old.failures + 1 : 1, System.nanoTime(), reason));
        return streak.failures == 1;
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
