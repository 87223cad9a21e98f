package sluice.app.dashboard;

import static org.assertj.core.api.Assertions.assertThat;
import static sluice.dashboard.Browser.eventually;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.Semaphore;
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
import sluice.actors.model.Epoch;
import sluice.actors.model.Role;
import sluice.actors.model.Timing;
import sluice.actors.protocol.Message;
import sluice.actors.protocol.Status;
import sluice.actors.protocol.Status.FinalizerStatus;
import sluice.actors.vitals.Vitals;
import sluice.cluster.NodeAddress;

/** Real actors, one of which misbehaves, as the API shows them. */
@Timeout(600)
class TelemetryAgentTest {
    private static final String ACTOR = "api/actor?node=node&path=/user/patient";
    private static final Message FINE = new Message.Release(new AttemptId("secret", 0, 0));
    private static final Message HANG = new Message.Gone(0);
    private static final Message THROW = new Message.Announce(Epoch.NONE);

    private final NodeRuntime runtime = new NodeRuntime("node", Timing.DEFAULT);
    private final NodeStatus observer = new NodeStatus("node", runtime);
    private final Semaphore release = new Semaphore(0);
    private ActorSystem<Void> system;
    private URI page;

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
            return new FinalizerStatus(name(), 1, 0, 0, 0, 0);
        }
    }

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        runtime.add(new Patient());
        var anyPort = Optional.of(new NodeAddress("127.0.0.1", 0));
        page = observer.serve(
                        new HttpOptions(false, anyPort, folder.resolve("token"), Optional.empty(), true, Set.of()))
                .orElseThrow();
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
    void aFailureIsKeptAndARestartIsCounted() {
        tell(THROW);

        eventually(() -> {
            assertThat(get("api/actors").findValuesAsText("party")).contains("node/patient");
            assertThat(get(ACTOR).at("/actor/restarts").asInt()).isEqualTo(1);
            assertThat(get(ACTOR).at("/actor/last_failure/reason").asText()).contains("out of sorts");
        });
    }

    @Test
    void anActorThatNobodyListedAppears() {
        system.systemActorOf(Behaviors.ignore(), "newcomer", Props.empty());

        eventually(() -> assertThat(get("api/actors").findValuesAsText("path")).contains("/system/newcomer"));
    }

    @Test
    void readinessFollowsTheNodesLife() throws Exception {
        try (var client = HttpClient.newHttpClient()) {
            Callable<Integer> status = () -> client.send(
                            HttpRequest.newBuilder(page.resolve("readyz")).build(),
                            HttpResponse.BodyHandlers.discarding())
                    .statusCode();

            assertThat(status.call()).isEqualTo(503);
            observer.ready();
            assertThat(status.call()).isEqualTo(200);
            observer.stopping();
            assertThat(status.call()).isEqualTo(503);
            assertThat(get("api/nodes").at("/nodes/0/state").asText()).isEqualTo("stopping");
        }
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
