package sluice.telemetry.agent;

import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.javadsl.Adapter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import sluice.actors.NodeRuntime;
import sluice.actors.model.Timing;
import sluice.actors.vitals.MeteredMailbox;
import sluice.actors.vitals.Reading;
import sluice.cluster.NodeInfo;
import sluice.cluster.child.ChildStatus;
import sluice.telemetry.report.Host;
import sluice.telemetry.report.NodeReport;
import sluice.telemetry.view.Alert;

/** An exception in the agent's own actor costs one message. */
@Timeout(120)
class AgentFailureTest {
    private static final String PATH = "/user/inspector";

    private static final class Alone implements Host {
        @Override
        public Life life() {
            return Life.READY;
        }

        @Override
        public Optional<Instant> certificateExpiry() {
            return Optional.empty();
        }

        @Override
        public List<NodeInfo> members() {
            return List.of();
        }

        @Override
        public List<ChildStatus> children() {
            return List.of();
        }

        @Override
        public boolean restart(String child) {
            return false;
        }
    }

    @Test
    void itIsRestartedSaysWhyAndIsAFaultOnlyIfItKeepsFailing() throws InterruptedException {
        Config metered = ConfigFactory.parseMap(
                Map.of("pekko.actor.typed.default-mailbox.mailbox-type", MeteredMailbox.class.getName()));
        try (var runtime = new NodeRuntime("node", Timing.DEFAULT);
                var agent = new TelemetryAgent("node", runtime, new Alone())) {
            ActorSystem<Void> system = ActorSystem.create(runtime.standalone(), "sluice", ConfigFactory.load(metered));
            try {
                while (actor(agent).isEmpty()) {
                    agent.report();
                    Thread.sleep(20);
                }
                ActorRef<Inquiry> actor = Adapter.toTyped(system.classicSystem()
                        .actorSelection(PATH)
                        .resolveOne(Duration.ofMinutes(1))
                        .toCompletableFuture()
                        .join());
                actor.tell(new Inquiry.Reported(null, actor));

                NodeReport after = new RemoteProbe(actor, system).report().join();
                agent.report();

                assertThat(after.name()).isEqualTo("node");
                assertThat(actor(agent).orElseThrow().restarts()).isEqualTo(1);
                assertThat(Alert.all(agent.model().snapshot()))
                        .singleElement()
                        .satisfies(alert -> assertThat(alert.detail()).contains(PATH, "NullPointerException"));
                assertThat(agent.faults()).isEmpty();

                Stream.generate(() -> new Inquiry.Reported(null, actor))
                        .limit(4)
                        .forEach(actor::tell);
                while (agent.faults().isEmpty()) {
                    agent.report();
                    Thread.sleep(20);
                }
                assertThat(agent.faults()).singleElement().asString().contains(PATH, "5 times");
            } finally {
                system.terminate();
                system.getWhenTerminated().toCompletableFuture().join();
            }
        }
    }

    @Test
    void anActorThatIsStuckIsAFaultOnlyAfterAMinute() {
        LongFunction<List<Reading>> stuckFor =
                millis -> List.of(new Reading(PATH, 0, "", false, 1, 0, 0, millis, null));

        assertThat(ActorCensus.hopeless(stuckFor.apply(59_999))).isEmpty();
        assertThat(ActorCensus.hopeless(stuckFor.apply(60_000))).containsExactly(PATH + " has been stuck for 60 s");
    }

    private static Optional<NodeReport.Actor> actor(TelemetryAgent agent) {
        return agent.model().snapshot().nodes().stream()
                .flatMap(node -> node.report().actors().stream())
                .filter(actor -> actor.path().equals(PATH))
                .findFirst();
    }
}
