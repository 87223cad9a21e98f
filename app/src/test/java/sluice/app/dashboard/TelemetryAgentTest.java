package sluice.app.dashboard;

import static org.assertj.core.api.Assertions.assertThat;
import static sluice.dashboard.Browser.eventually;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.Props;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import sluice.actors.NodeRuntime;
import sluice.actors.host.ActorHost;
import sluice.actors.model.AttemptId;
import sluice.actors.model.Credits;
import sluice.actors.model.Epoch;
import sluice.actors.model.Held;
import sluice.actors.model.Offer;
import sluice.actors.model.Role;
import sluice.actors.model.Stage;
import sluice.actors.model.Timing;
import sluice.actors.model.WorkClass;
import sluice.actors.protocol.ControlResult;
import sluice.actors.protocol.Message;
import sluice.actors.protocol.Status;
import sluice.actors.protocol.Status.GpuStatus;
import sluice.actors.vitals.Vitals;
import sluice.app.config.HttpOptions;
import sluice.cluster.NodeAddress;
import sluice.groth16.prover.Backend;

/** Real actors, one of which misbehaves, as the API shows them. */
@Timeout(600)
class TelemetryAgentTest {
    private static final String ACTOR = "api/actor?node=node&path=/user/patient";
    private static final Message FINE = new Message.Release(new AttemptId("secret", 0, 0));
    private static final Message HANG = new Message.Gone(0);
    private static final Message THROW = new Message.Gone(1);

    private final NodeRuntime runtime = new NodeRuntime("node", Timing.DEFAULT);
    private final NodeStatus observer = new NodeStatus("node", runtime);
    private final Semaphore release = new Semaphore(0);
    private ActorSystem<Void> system;
    private URI page;
    private volatile List<Held> held = List.of();
    private final AtomicInteger queries = new AtomicInteger();

    private final class Patient extends ActorHost<Message> {
        Patient() {
            super("node/patient", Role.GPU, Message.class, Timing.DEFAULT);
        }

        @Override
        public void receive(Message message, long now) {
            if (message.equals(HANG)) {
                release.acquireUninterruptibly();
            } else if (message.equals(THROW)) {
                throw new IllegalStateException("out of sorts");
            }
        }

        @Override
        protected void recover(Throwable failure, long now) {}

        @Override
        protected Status status(long now) {
            queries.incrementAndGet();
            return new GpuStatus(
                    name(),
                    "a device",
                    "",
                    Offer.STARTING,
                    Credits.NONE,
                    0,
                    held,
                    List.of(),
                    new Backend.DeviceMemory(0, 0, 0, 0),
                    0,
                    0,
                    0,
                    0,
                    List.of());
        }

        /** It has taken a partition just before each order. */
        @Override
        protected void control(Message.Control order, long now) {
            held = List.of(new Held(new AttemptId("job", 0, 0), "wpost-2k", WorkClass.WINDOW, Stage.PROVING, false));
            order.replyTo().tell(ControlResult.done(name(), true));
        }
    }

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        runtime.add(new Patient());
        var anyPort = Optional.of(new NodeAddress("127.0.0.1", 0));
        page = observer.serve(
                        new HttpOptions(false, anyPort, folder.resolve("token"), Optional.empty(), true, Set.of()))
                .orElseThrow();
        assertThat(get("api/nodes").at("/nodes/0/state").asText())
                .as("before any actor runs")
                .isEqualTo("starting");
        system = ActorSystem.create(runtime.standalone(), "sluice");
        eventually(() -> assertThat(get("api/actors").findValuesAsText("party")).contains("node/patient"));
    }

    @AfterEach
    void stop() {
        release.release();
        observer.close();
        endActors();
    }

    @Test
    void aStuckActorShowsItsRealMailboxAndHoldsUpNothingElse() throws IOException {
        tell(HANG);
        IntStream.range(0, 500).forEach(_ -> tell(FINE));

        eventually(() -> assertThat(get(ACTOR).at("/actor/state").asText()).isEqualTo("stuck"));
        assertThat(get(ACTOR).at("/actor/mailbox").asInt()).isBetween(500, 700);
        assertThat(get("api/summary").findValuesAsText("title")).contains("An actor of node is stuck");

        release.release();
        eventually(() -> assertThat(get(ACTOR).at("/actor/handled").asInt()).isGreaterThan(500));
        JsonNode detail = get(ACTOR);
        assertThat(detail.at("/actor/state").asText()).isEqualTo("running");
        assertThat(detail.at("/actor/handling_micros").asDouble()).isPositive();
        assertThat(detail.at("/messages/0").toString()).contains("\"kind\":\"Release\",\"sender\":\"gateway\"");
        assertThat(detail.toString()).doesNotContain("secret");
    }

    @Test
    void whatComesEverySecondCrowdsOutNoOtherMessage() {
        tell(FINE);
        IntStream.range(0, 100).forEach(_ -> tell(new Message.Announce(Epoch.NONE)));
        tell(FINE);

        eventually(() -> assertThat(get(ACTOR).get("messages").findValuesAsText("kind"))
                .containsExactly("Release", "Announce", "Release"));
    }

    @Test
    void aFailureIsKeptAndARestartIsCounted() {
        tell(THROW);

        eventually(() -> {
            assertThat(get("api/actors").findValuesAsText("party")).contains("node/patient");
            assertThat(get(ACTOR).at("/actor/restarts").asInt()).isEqualTo(1);
            assertThat(get(ACTOR).at("/actor/last_failure/reason").asText()).contains("out of sorts");
        });
    }

    @Test
    void healthFailsOnceRestartsDoNotBringAnActorBack() throws IOException {
        assertThat(status("healthz")).isEqualTo(200);
        IntStream.range(0, 5).forEach(_ -> tell(THROW));

        eventually(() -> assertThat(status("healthz")).isEqualTo(503));
        eventually(
                () -> assertThat(get("api/summary").findValuesAsText("title")).contains("node is unhealthy"));
    }

    @Test
    void aStoppingNodeIsNotFooledByTheIdleReportFromBeforeItsOrder() {
        CompletableFuture<Void> finished = observer.administration().finishWork("node");
        eventually(() -> assertThat(held).isNotEmpty());
        assertThat(observer.administration().devices().join().getFirst().held()).hasSize(1);
        int asked = queries.get();
        eventually(() -> assertThat(queries).hasValueGreaterThan(asked + 3));
        assertThat(finished).isNotDone();

        held = List.of();
        finished.join();
    }

    @Test
    void anActorThatNobodyListedAppears() {
        system.systemActorOf(Behaviors.ignore(), "newcomer", Props.empty());

        eventually(() -> assertThat(get("api/actors").findValuesAsText("path")).contains("/system/newcomer"));
    }

    @Test
    void readinessFollowsTheNodesLife() throws IOException {
        assertThat(status("readyz")).isEqualTo(503);
        observer.ready();
        assertThat(status("readyz")).isEqualTo(200);
        observer.stopping();
        assertThat(status("readyz")).isEqualTo(503);
        assertThat(get("api/nodes").at("/nodes/0/state").asText()).isEqualTo("stopping");
    }

    private int status(String path) throws IOException {
        return ((HttpURLConnection) page.resolve(path).toURL().openConnection()).getResponseCode();
    }

    private void tell(Message message) {
        Vitals.of(system).parties().get("node/patient").tell(message);
    }

    private void endActors() {
        system.terminate();
        system.getWhenTerminated().toCompletableFuture().join();
    }

    private JsonNode get(String path) throws IOException {
        try (InputStream body = page.resolve(path).toURL().openStream()) {
            return new ObjectMapper().readTree(body);
        }
    }
}
