package sluice.actors;

import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import sluice.actors.host.ActorHost;
import sluice.actors.host.HostedActor;
import sluice.actors.host.Link;
import sluice.actors.model.Role;
import sluice.actors.model.Timing;
import sluice.actors.protocol.Message;
import sluice.actors.protocol.StateMachine;
import sluice.actors.protocol.Status;
import sluice.actors.scheduler.Scheduler;

/** The actor around the {@link Scheduler}. A cluster runs one as a singleton, and each begins with no state. */
public final class Coordinator extends ActorHost {
    private final Scheduler scheduler;

    private Coordinator(String name, Timing timing) {
        super(name, Role.COORDINATOR, timing);
        this.scheduler = new Scheduler(timing, Scheduler.LOADS_PER_TENURE);
    }

    public static Behavior<Message> create(String name, Timing timing) {
        return create(name, timing, Link.DIRECT);
    }

    public static Behavior<Message> create(String name, Timing timing, Link link) {
        return Behaviors.setup(_ -> HostedActor.create(new Coordinator(name, timing), name, timing, null, link));
    }

    @Override
    protected StateMachine party() {
        return scheduler;
    }

    @Override
    protected Status status(long now) {
        return scheduler.status(now);
    }
}
