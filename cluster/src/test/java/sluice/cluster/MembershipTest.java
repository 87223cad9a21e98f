package sluice.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static sluice.cluster.NodeRole.COORDINATOR;
import static sluice.cluster.NodeRole.GPU;

import com.typesafe.config.ConfigFactory;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import sluice.actors.NodeRuntime;
import sluice.actors.bulk.Buffer;
import sluice.actors.model.JobSpec;
import sluice.actors.model.Timing;
import sluice.actors.protocol.Status;
import sluice.actors.wire.ProtocolRange;

/** Real actor systems that meet over loopback. */
@Timeout(300)
class MembershipTest {
    private record Member(NodeRuntime runtime, Membership membership) {
        List<String> sees() {
            return membership.members().stream().map(NodeInfo::name).toList();
        }

        List<String> hears() {
            return runtime.admin().statuses().join().stream().map(Status::name).toList();
        }
    }

    private final List<Member> members = new ArrayList<>();
    private final Member founder =
            start(MemberSettings.closed("founder", Set.of(COORDINATOR)), ProtocolRange.CURRENT.newest());
    private final Optional<Credentials> ours = founder.membership.settings().credentials();

    @AfterEach
    void close() {
        members.reversed().forEach(member -> member.membership.close());
    }

    @Test
    void aNodeWithoutThisClustersCertificateGetsNothing() throws InterruptedException {
        founder.membership.joined().join();
        Member foreign =
                join("foreign", Optional.of(Authority.create().issue("foreign")), ProtocolRange.CURRENT.newest());
        Member plain = join("plain", Optional.empty(), ProtocolRange.CURRENT.newest());

        Member friend = join("friend", ours, ProtocolRange.CURRENT.newest());
        await(() -> friend.hears().contains("founder/coordinator"));

        assertThat(founder.sees()).containsExactlyInAnyOrder("founder", "friend");
        assertThat(foreign.sees()).isEmpty();
        assertThat(foreign.hears()).containsExactly("foreign/courier");
        assertThat(plain.sees()).isEmpty();
        assertThat(plain.hears()).containsExactly("plain/courier");
    }

    @Test
    void anotherVersionIsRefusedWithTheReason() {
        Member newer = join("newer", ours, ProtocolRange.CURRENT.newest() + 1);

        assertThatThrownBy(newer.membership.joined()::join)
                .hasMessageContaining("refuses this node: the cluster speaks protocol version %d, and newer speaks"
                        .formatted(ProtocolRange.CURRENT.newest()));
        assertThat(founder.sees()).doesNotContain("newer");
    }

    @Test
    void aDownedNodeRejoinsByItself() throws InterruptedException {
        Member worker = join("worker", ours, ProtocolRange.CURRENT.newest());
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
                ProtocolRange.CURRENT.newest());
        rival.membership.joined().join();
        assertThat(rival.sees()).containsExactly("rival");

        known.add(older);

        await(() -> rival.sees().size() == 2 && founder.sees().size() == 2);
        await(() -> rival.hears().contains("founder/coordinator"));
        assertThat(rival.hears()).doesNotContain("rival/coordinator");
    }

    @Test
    void chunksOfTheLargestSizeCross() throws InterruptedException {
        Member receiver = join("receiver", ours, ProtocolRange.CURRENT.newest());
        await(() -> receiver.hears().contains("founder/courier"));
        byte[] witness = new byte[2 * NodeRuntime.CHUNK_BYTES + 1];
        byte[] copy = new byte[witness.length];
        new Random(1).nextBytes(witness);
        Buffer source = founder.runtime.buffers().open(MemorySegment.ofArray(witness), () -> {});
        Buffer target = receiver.runtime.buffers().open(MemorySegment.ofArray(copy), () -> {});

        receiver.runtime
                .courier()
                .pull(source.ref(), target, new JobSpec("job", "porep-32g", "", 1, 0, false, 1, 1))
                .join();

        assertThat(MemorySegment.ofArray(copy).mismatch(MemorySegment.ofArray(witness)))
                .isEqualTo(-1);
    }

    private Member join(String name, Optional<Credentials> credentials, int protocol) {
        NodeAddress through = founder.membership.settings().address();
        return start(
                new MemberSettings(
                        name, Set.of(GPU), through.withPort(0), through.host(), List.of(through), credentials, false),
                protocol);
    }

    private Member start(MemberSettings settings, int protocol) {
        var runtime = new NodeRuntime(settings.name(), Timing.DEFAULT);
        members.add(new Member(
                runtime,
                new Membership(
                        runtime,
                        settings,
                        new Release("test", new ProtocolRange(protocol, protocol), 1),
                        ConfigFactory.empty())));
        return members.getLast();
    }

    private static void await(BooleanSupplier condition) throws InterruptedException {
        while (!condition.getAsBoolean()) {
            Thread.sleep(50);
        }
    }
}
