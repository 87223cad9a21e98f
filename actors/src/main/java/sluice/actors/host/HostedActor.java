package sluice.actors.host;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.ActorRefResolver;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.PostStop;
import org.apache.pekko.actor.typed.javadsl.ActorContext;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.actor.typed.receptionist.Receptionist;
import org.apache.pekko.actor.typed.receptionist.ServiceKey;
import org.jspecify.annotations.Nullable;
import sluice.actors.model.Peer;
import sluice.actors.model.Role;
import sluice.actors.model.Timing;
import sluice.actors.protocol.Message;
import sluice.actors.protocol.Message.Signal;
import sluice.actors.protocol.Outbox;
import sluice.actors.vitals.Supervision;
import sluice.actors.vitals.Vitals;
import sluice.actors.wire.ServiceKeys;

/** The actor of an {@link ActorHost}: its mailbox, its ticks, and its way to the others. Each restart is a new incarnation. */
public final class HostedActor implements Outbox {
    private static final AtomicLong LAST_INCARNATION = new AtomicLong();

    private final ActorRefResolver resolver;
    private final @Nullable ActorRef<Message> coordinator;
    private final Link link;
    private volatile Set<ActorRef<Message>> gateways = Set.of();

    private HostedActor(ActorSystem<?> system, @Nullable ActorRef<Message> coordinator, Link link) {
        this.resolver = ActorRefResolver.get(system);
        this.coordinator = coordinator;
        this.link = link;
    }

    /** Where the Receptionist lists the actors of a role. */
    public static ServiceKey<Message> key(Role role) {
        return ServiceKeys.of("sluice-" + role);
    }

    public static Behavior<Message> create(
            ActorHost<?> host, String process, Timing timing, @Nullable ActorRef<Message> coordinator, Link link) {
        return Supervision.restarting(Behaviors.setup(context -> Behaviors.withTimers(timers -> {
            ActorRef<Message> self = context.getSelf();
            var outbox = new HostedActor(context.getSystem(), coordinator, link);
            String address = outbox.resolver.toSerializationFormat(self);
            Vitals.of(context.getSystem()).enrol(self, host.name(), host.role());
            host.attach(self, new Peer(host.name(), process, newIncarnation(), address), outbox);
            context.getSystem().receptionist().tell(Receptionist.register(key(host.role()), self));
            if (host.role() == Role.GPU || host.role() == Role.SYNTH) {
                outbox.followGateways(context);
            }
            timers.startTimerWithFixedDelay(Signal.TICK, Duration.ofMillis(timing.tick()));
            return Behaviors.receive(Message.class)
                    .onAnyMessage(message -> {
                        host.handle(message);
                        return Behaviors.same();
                    })
                    .onSignal(PostStop.class, _ -> {
                        host.detach(self);
                        return Behaviors.same();
                    })
                    .build();
        })));
    }

    /** The time in microseconds, and never the same twice in one process. */
    private static long newIncarnation() {
        return LAST_INCARNATION.updateAndGet(last -> Math.max(last + 1, System.currentTimeMillis() * 1_000));
    }

    private void followGateways(ActorContext<Message> context) {
        // A change of gateways becomes an early tick, so that a new one hears of this worker at once.
        ActorRef<Receptionist.Listing> listener = context.messageAdapter(Receptionist.Listing.class, listing -> {
            gateways = listing.getAllServiceInstances(key(Role.GATEWAY));
            return Signal.TICK;
        });
        context.getSystem().receptionist().tell(Receptionist.subscribe(key(Role.GATEWAY), listener));
    }

    @Override
    public void send(String address, Message message) {
        link.deliver(resolver.resolveActorRef(address), message);
    }

    @Override
    public void toCoordinator(Message.ToCoordinator message) {
        link.deliver(requireNonNull(coordinator), message);
    }

    @Override
    public void toGateways(Message.ToGateway message) {
        gateways.forEach(gateway -> link.deliver(gateway, message));
    }
}
