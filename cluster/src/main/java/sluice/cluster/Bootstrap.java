package sluice.cluster;

import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.StreamSupport;
import org.apache.pekko.actor.typed.ActorRefResolver;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.cluster.Cluster;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sluice.actors.host.Threads;
import sluice.actors.model.Timing;
import sluice.actors.vitals.Supervision;
import sluice.cluster.BootstrapPolicy.Step;
import sluice.cluster.FirstRelease.OldAnswer;
import sluice.cluster.FirstRelease.OldHello;
import sluice.cluster.Greeting.Answer;
import sluice.cluster.Greeting.Hello;

/**
 * The actor around a {@link BootstrapPolicy}: it carries greetings, takes the steps, and logs who comes and goes.
 *
 * <p>When it throws it restarts from Pekko's list of members, with only its promise and the nodes that it knows. If it
 * keeps failing, the node is unhealthy.
 */
final class Bootstrap {
    static final String NAME = "greeter";

    private static final Logger LOG = LoggerFactory.getLogger(Bootstrap.class);
    private static final Duration PULSE = Duration.ofMillis(250);
    private static final int PULSES_PER_GREETING = 2;
    private static final int PULSES_PER_OLD_GREETING = 4 * PULSES_PER_GREETING;
    /** Pekko drops a welcome that comes after it has been told to join elsewhere. */
    private static final long JOIN_PATIENCE = 1_500;

    /** Is called on the actor. */
    interface Observer {
        void update(List<NodeInfo> members, Standing standing);

        void incompatible(String reason);
    }

    sealed interface Command permits Greeting, FirstRelease.OldGreeting, Pulse {}

    private enum Pulse implements Command {
        INSTANCE
    }

    private final Cluster cluster;
    private final ActorRefResolver resolver;
    private final BootstrapPolicy policy;
    private final Timing timing;
    private final Observer observer;
    private final long startedAt = Threads.steadyMillis();
    private final Set<String> said = new HashSet<>();
    private List<NodeInfo> members = List.of();
    private long joinAgainAt = startedAt;
    private long pulses;

    private Bootstrap(ActorSystem<?> system, BootstrapPolicy policy, Timing timing, Observer observer) {
        this.cluster = Cluster.get(system);
        this.resolver = ActorRefResolver.get(system);
        this.policy = policy;
        this.timing = timing;
        this.observer = observer;
    }

    static Behavior<Command> create(BootstrapPolicy policy, Timing timing, Observer observer) {
        Behavior<Command> life = Behaviors.setup(context -> Behaviors.withTimers(timers -> {
            policy.forgetWhatWasHeard();
            var bootstrap = new Bootstrap(context.getSystem(), policy, timing, observer);
            bootstrap.pulse();
            timers.startTimerWithFixedDelay(Pulse.INSTANCE, PULSE);
            return Behaviors.receiveMessage(bootstrap::receive);
        }));
        return Supervision.restarting(life);
    }

    private Behavior<Command> receive(Command command) {
        switch (command) {
            case Pulse _ -> pulse();
            case Hello hello -> send(hello.from(), answer(hello));
            case Answer answer -> policy.hear(answer, Threads.steadyMillis());
            case OldHello hello -> {
                // A later release sends it to any silent node, and is answered in its own words.
                if (hello.protocol() == FirstRelease.PROTOCOL.newest()) {
                    send(hello.from(), OldAnswer.of(answer(hello.translated())));
                }
            }
            case OldAnswer answer -> policy.hear(answer.translated(), Threads.steadyMillis());
        }
        return Behaviors.same();
    }

    private Answer answer(Hello hello) {
        Answer answer = policy.answer(hello, Threads.steadyMillis());
        if (!answer.refusal().isEmpty()) {
            warnOnce("refusing the node at " + hello.from() + ": " + answer.refusal());
        }
        return answer;
    }

    private void pulse() {
        if (cluster.isTerminated()) {
            return;
        }
        look();
        take(policy.step(Threads.steadyMillis(), System.currentTimeMillis()));
        if (pulses++ % PULSES_PER_GREETING == 0) {
            policy.strangers().forEach(this::greet);
        }
        observer.update(members, policy.standing());
    }

    /** A node that stays silent may be of the first release, so now and then it is greeted in those words. */
    private void greet(NodeAddress stranger) {
        boolean old = policy.spokenBy(stranger)
                .map(FirstRelease.PROTOCOL::equals)
                .orElse(pulses % PULSES_PER_OLD_GREETING == PULSES_PER_OLD_GREETING - 1);
        Hello hello = policy.hello(stranger);
        send(stranger, old ? OldHello.of(hello) : hello);
    }

    private void look() {
        var state = cluster.state();
        List<NodeInfo> current = StreamSupport.stream(state.getMembers().spliterator(), false)
                .map(member -> NodeInfo.of(member, !state.unreachable().contains(member)))
                .toList();
        if (!current.equals(members)) {
            logChanges(current);
            members = current;
            policy.see(current);
        }
    }

    private void logChanges(List<NodeInfo> current) {
        Set<NodeInfo> before = Set.copyOf(members);
        for (NodeInfo node : current) {
            if (!before.contains(node)) {
                switch (node.state()) {
                    case JOINING -> {}
                    case UP -> LOG.info("{} is up at {}, as {}", node.name(), node.address(), node.roles());
                    case LEAVING -> LOG.info("{} is leaving", node.name());
                    case UNREACHABLE -> LOG.warn("{} is unreachable", node.name());
                    case DOWN -> {
                        if (members.stream()
                                .noneMatch(old -> old.address().equals(node.address())
                                        && old.state() == NodeInfo.State.LEAVING)) {
                            LOG.warn("{} is down", node.name());
                        }
                    }
                }
            }
        }
    }

    private void take(Step step) {
        switch (step) {
            case Step.Stay _ -> {}
            case Step.Wait(String reason) -> {
                if (Threads.steadyMillis() - startedAt > timing.silence()) {
                    warnOnce("waiting for a cluster: " + reason);
                }
            }
            case Step.Join(NodeAddress through) -> {
                if (Threads.steadyMillis() >= joinAgainAt) {
                    joinAgainAt = Threads.steadyMillis() + JOIN_PATIENCE;
                    cluster.join(through.toPekko());
                }
            }
            case Step.GiveUp(String reason) -> {
                warnOnce("leaving this cluster: " + reason);
                cluster.down(cluster.selfAddress());
            }
            case Step.Incompatible(String reason) -> {
                warnOnce(reason);
                observer.incompatible(reason);
            }
        }
    }

    private void send(NodeAddress to, Command greeting) {
        resolver.resolveActorRef(to.toPekko() + "/user/" + NAME).tell(greeting);
    }

    private void warnOnce(String message) {
        if (said.add(message)) {
            LOG.warn("{}", message);
        }
    }
}
