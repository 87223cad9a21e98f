package sluice.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static sluice.cluster.NodeRole.COORDINATOR;
import static sluice.cluster.NodeRole.GPU;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.ActorRefResolver;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.javadsl.AskPattern;
import org.apache.pekko.serialization.Serialization;
import org.apache.pekko.serialization.SerializationExtension;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.slf4j.LoggerFactory;
import sluice.actors.NodeRuntime;
import sluice.actors.bulk.Buffer;
import sluice.actors.model.JobSpec;
import sluice.actors.model.Rank;
import sluice.actors.model.Timing;
import sluice.actors.model.WorkClass;
import sluice.actors.protocol.Status;
import sluice.actors.protocol.Wire;
import sluice.actors.wire.ProtocolRange;
import sluice.actors.wire.WireSerializer;

/** Real actor systems that meet over loopback. */
@Timeout(300)
class MembershipTest {
    private static final ProtocolRange OURS = new ProtocolRange(5, 6);

    private record Member(NodeRuntime runtime, Membership membership) {
        List<String> sees() {
            return membership.members().stream().map(NodeInfo::name).toList();
        }

        List<String> hears() {
            return runtime.admin().statuses().join().stream().map(Status::name).toList();
        }
    }

    private final List<Member> members = new ArrayList<>();
    private Config overrides = ConfigFactory.empty();
    private final Member founder = start(MemberSettings.closed("founder", Set.of(COORDINATOR)), OURS);
    private final Optional<Credentials> ours = founder.membership.settings().credentials();

    @AfterEach
    void close() {
        members.reversed().forEach(member -> member.membership.close());
    }

    @Test
    void aNodeWithoutThisClustersCertificateGetsNothing() throws InterruptedException {
        founder.membership.joined().join();
        Member foreign = join("foreign", Optional.of(Authority.create().issue("foreign")), OURS);
        Member plain = join("plain", Optional.empty(), OURS);

        Member friend = join("friend", ours, OURS);
        await(() -> friend.hears().contains("founder/coordinator"));

        assertThat(founder.sees()).containsExactlyInAnyOrder("founder", "friend");
        assertThat(foreign.sees()).isEmpty();
        assertThat(foreign.hears()).containsExactly("foreign/courier");
        assertThat(plain.sees()).isEmpty();
        assertThat(plain.hears()).containsExactly("plain/courier");
    }

    @Test
    void anotherVersionIsRefusedWithTheReason() {
        Member newer = join("newer", ours, new ProtocolRange(7, 8));

        assertThatThrownBy(newer.membership.joined()::join)
                .hasMessageContaining(
                        "refuses this node: the cluster speaks protocol version 5-6, and newer speaks version 7-8");
        assertThat(founder.sees()).doesNotContain("newer");
    }

    /** The bytes are that release's own. */
    @Test
    void theGreetingsOfTheFirstReleaseAreUnderstood() {
        Serialization wire = SerializationExtension.get(founder.membership.system());
        NodeAddress box = NodeAddress.parse("box1");
        String from = "6466726f6dbf64686f737464626f783164706f727419265eff";
        byte[] hello = HexFormat.of().parseHex("bf6870726f746f636f6c01646e616d6564626f7831" + from + "ff");
        byte[] answer = HexFormat.of()
                .parseHex("bf6870726f746f636f6c01" + from + "67636c75737465720766766f7465727303"
                        + "6577686f6c65f56963616e646964617465f4677265667573616c626e6fff");

        assertThat(wire.serialize(new FirstRelease.OldHello(1, "box1", box)).get())
                .isEqualTo(hello);
        assertThat(wire.deserialize(hello, 33, "sluice.cluster.Greeting$Hello").get())
                .isEqualTo(new FirstRelease.OldHello(1, "box1", box));
        assertThat(wire.deserialize(answer, 33, "sluice.cluster.Greeting$Answer")
                        .get())
                .isEqualTo(new FirstRelease.OldAnswer(1, box, 7, 3, true, "no"));
    }

    @Test
    void theNextReleaseJoinsAndEachKnowsWhatTheOtherRuns() throws InterruptedException {
        Member next = join("next", ours, new ProtocolRange(6, 7));
        await(() -> next.hears().contains("founder/coordinator"));

        assertThat(founder.membership.members())
                .extracting(NodeInfo::release)
                .containsExactlyInAnyOrder(
                        new Release("of founder", OURS, 1), new Release("of next", new ProtocolRange(6, 7), 1));
    }

    @Test
    void whatOnlyALaterReleaseKnowsCostsOneLogLineAndNotTheConnection() throws Exception {
        var log = new ListAppender<ILoggingEvent>();
        log.start();
        var logger = (Logger) LoggerFactory.getLogger(WireSerializer.class);
        logger.setLevel(Level.WARN);
        logger.addAppender(log);
        overrides = ConfigFactory.parseString("pekko.actor.serializers.sluice = " + LaterRelease.class.getName());
        Member later = join("later", ours, OURS);
        later.membership.joined().join();
        ActorSystem<?> system = later.membership.system();
        ActorRef<Wire> actor = ActorRefResolver.get(system)
                .resolveActorRef(founder.membership.system().address() + "/user/site/courier");

        for (int i = 0; i < 3; i++) {
            actor.tell(new LaterRelease.NewMessage("hello"));
            actor.tell(new LaterRelease.NewConstant("MELT"));
        }
        CompletionStage<Status> answer = AskPattern.ask(
                actor,
                replyTo -> new LaterRelease.NewComponent(Map.of("depth", 2), replyTo),
                Duration.ofMinutes(1),
                system.scheduler());

        assertThat(answer.toCompletableFuture().get().name()).isEqualTo("founder/courier");
        assertThat(log.list)
                .extracting(ILoggingEvent::getFormattedMessage)
                .satisfiesExactly(
                        line -> assertThat(line).contains("'novelty'", "no such message"),
                        line -> assertThat(line).contains("'control'", "MELT"));
    }

    @Test
    void anExceptionInBootstrapCostsNeitherTheClusterNorLaterJoins() throws InterruptedException {
        founder.membership.joined().join();
        ActorSystem<?> before = founder.membership.system();

        poison(before, 1);
        Member friend = join("friend", ours, OURS);

        await(() -> friend.hears().contains("founder/coordinator"));
        assertThat(founder.membership.system()).isSameAs(before);
    }

    @Test
    void aBootstrapThatKeepsFailingMakesItsNodeUnhealthy() throws InterruptedException {
        founder.membership.joined().join();
        assertThat(founder.runtime.health()).isEmpty();

        poison(founder.membership.system(), 5);

        await(() -> !founder.runtime.health().isEmpty());
        assertThat(founder.runtime.health()).singleElement().asString().contains(Bootstrap.NAME);
    }

    @Test
    void aDownedNodeRejoinsByItself() throws InterruptedException {
        Member worker = join("worker", ours, OURS);
        await(() -> founder.hears().contains("worker/courier"));

        founder.membership.declareDead("worker");

        await(() -> worker.membership.standing() != Standing.INSIDE);
        await(() -> worker.membership.standing() == Standing.INSIDE);
        await(() -> founder.hears().contains("worker/courier"));
    }

    @Test
    void twoClustersThatFindEachOtherBecomeOne() throws InterruptedException {
        NodeAddress older = founder.membership.settings().address();
        founder.membership.joined().join();
        List<NodeAddress> known = new CopyOnWriteArrayList<>();
        Member rival = start(
                new MemberSettings("rival", Set.of(COORDINATOR), older.withPort(0), older.host(), known, ours, true),
                OURS);
        rival.membership.joined().join();
        assertThat(rival.sees()).containsExactly("rival");

        known.add(older);

        await(() -> rival.sees().size() == 2 && founder.sees().size() == 2);
        await(() -> rival.hears().contains("founder/coordinator"));
        assertThat(rival.hears()).doesNotContain("rival/coordinator");
    }

    @Test
    void chunksOfTheLargestSizeCross() throws InterruptedException {
        Member receiver = join("receiver", ours, OURS);
        await(() -> receiver.hears().contains("founder/courier"));
        byte[] witness = new byte[2 * NodeRuntime.CHUNK_BYTES + 1];
        byte[] copy = new byte[witness.length];
        new Random(1).nextBytes(witness);
        Buffer source = founder.runtime.buffers().open(MemorySegment.ofArray(witness), () -> {});
        Buffer target = receiver.runtime.buffers().open(MemorySegment.ofArray(copy), () -> {});

        receiver.runtime
                .bulk()
                .pull(
                        source.ref(),
                        target,
                        new JobSpec("job", "porep-32g", WorkClass.SEALING, "", 1, Rank.ORDINARY, 1, 1))
                .join();

        assertThat(MemorySegment.ofArray(copy).mismatch(MemorySegment.ofArray(witness)))
                .isEqualTo(-1);
    }

    private static void poison(ActorSystem<?> system, int times) {
        ActorRef<Greeting> bootstrap =
                ActorRefResolver.get(system).resolveActorRef(system.address() + "/user/" + Bootstrap.NAME);
        for (int i = 0; i < times; i++) {
            bootstrap.tell(new Greeting.Hello(null, "poison", null, 0, 0));
        }
    }

    private Member join(String name, Optional<Credentials> credentials, ProtocolRange protocol) {
        NodeAddress through = founder.membership.settings().address();
        return start(
                new MemberSettings(
                        name, Set.of(GPU), through.withPort(0), through.host(), List.of(through), credentials, false),
                protocol);
    }

    private Member start(MemberSettings settings, ProtocolRange protocol) {
        var runtime = new NodeRuntime(settings.name(), Timing.DEFAULT);
        members.add(new Member(
                runtime,
                new Membership(runtime, settings, new Release("of " + settings.name(), protocol, 1), overrides)
                        .start()));
        return members.getLast();
    }

    private static void await(BooleanSupplier condition) throws InterruptedException {
        while (!condition.getAsBoolean()) {
            Thread.sleep(50);
        }
    }
}
