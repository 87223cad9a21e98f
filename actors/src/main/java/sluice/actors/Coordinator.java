package sluice.actors;

import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import sluice.actors.host.ActorHost;
import sluice.actors.host.HostedActor;
import sluice.actors.host.Link;
import sluice.actors.model.Peer;
import sluice.actors.model.Role;
import sluice.actors.model.Timing;
import sluice.actors.protocol.Message;
import sluice.actors.protocol.Message.ToCoordinator;
import sluice.actors.protocol.Outbox;
import sluice.actors.protocol.Status;
import sluice.actors.scheduler.Scheduler;

/**
 * The actor around the {@link Scheduler}. A cluster runs one as a singleton. Each begins with no state, and so does one
 * that has thrown: it takes a new epoch, and the next round of reports tells it all.
 */
public final class Coordinator extends ActorHost<ToCoordinator> {
    private Scheduler scheduler = new Scheduler(timing(), Scheduler.LOADS_PER_TENURE);

    private Coordinator(String name, Timing timing) {
        super(name, Role.COORDINATOR, ToCoordinator.class, timing);
    }

    public static Behavior<Message> create(String name, Timing timing, Link link) {
        return Behaviors.setup(_ -> HostedActor.create(new Coordinator(name, timing), name, timing, null, link));
    }

    @Override
    protected void join(Peer self, Outbox outbox, long now) {
        scheduler.join(self, outbox, now);
    }

    @Override
    protected void receive(ToCoordinator message, long now) {
        scheduler.receive(message, now);
    }

    @Override
    protected void tick(long now) {
        scheduler.tick(now);
    }

    @Override
    protected void recover(Throwable failure, long now) {
        scheduler = new Scheduler(timing(), Scheduler.LOADS_PER_TENURE);
    }

    @Override
    protected Status status(long now) {
        return scheduler.status(now);
    }
}
