package sluice.actors;

import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import sluice.actors.protocol.Message;
import sluice.actors.protocol.Party;
import sluice.actors.protocol.Role;
import sluice.actors.protocol.Status;
import sluice.actors.protocol.Timing;
import sluice.actors.scheduler.Scheduler;

/** The actor around the {@link Scheduler}. A cluster runs one as a singleton, and each begins with no state. */
public final class Coordinator extends Station {
    private final Scheduler scheduler;

    private Coordinator(String name, Timing timing) {
        super(name, Role.COORDINATOR, timing);
        this.scheduler = new Scheduler(timing, Scheduler.LOADS_PER_TENURE);
    }

    public static Behavior<Message> create(String name, Timing timing) {
        return create(name, timing, Link.DIRECT);
    }

    public static Behavior<Message> create(String name, Timing timing, Link link) {
        return Behaviors.setup(_ -> StationActor.create(new Coordinator(name, timing), name, timing, null, link));
    }

    @Override
    protected Party party() {
        return scheduler;
    }

    @Override
    protected Status status(long now) {
        return scheduler.status(now);
    }
}
