package sluice.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static sluice.cluster.NodeRole.COORDINATOR;
import static sluice.cluster.NodeRole.GATEWAY;
import static sluice.cluster.NodeRole.GPU;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import sluice.actors.model.Timing;
import sluice.actors.wire.ProtocolRange;
import sluice.cluster.BootstrapPolicy.Step;
import sluice.cluster.Greeting.Answer;
import sluice.cluster.Greeting.Hello;

class BootstrapPolicyTest {
    private static final NodeAddress A = NodeAddress.parse("a");
    private static final NodeAddress B = NodeAddress.parse("b");
    private static final NodeAddress C = NodeAddress.parse("c");
    private static final NodeAddress D = NodeAddress.parse("d");
    private static final ProtocolRange OURS = new ProtocolRange(5, 6);
    private static final Release RELEASE = new Release("test", OURS, 1);
    private static final long LATER = 60_000;

    @Test
    void theOnlyCoordinatorNodeFoundsAClusterAfterListeningAndAStallIsNotListening() {
        BootstrapPolicy a = node(A, List.of(A), COORDINATOR);

        assertThat(a.step(LATER, 1)).isEqualTo(new Step.Stay());
        assertThat(listen(a, 1)).isEqualTo(new Step.Join(A));
    }

    @Test
    void aRestartedFirstNodeFoundsNothingWhileTheOthersAreSilent() {
        BootstrapPolicy a = node(A, List.of(A, B, C), COORDINATOR);

        assertThat(a.step(LATER, 1))
                .isInstanceOf(Step.Wait.class)
                .asString()
                .contains("no answer from [b:9822, c:9822]");

        a.hear(inCluster(B, 7, 2), LATER);
        assertThat(a.step(LATER, 1)).isEqualTo(new Step.Join(B));
    }

    @Test
    void aPromiseIsKeptUntilItsOwnBallotIsAbandoned() {
        BootstrapPolicy c = node(C, List.of(A, B, C), COORDINATOR);
        assertThat(c.answer(new Hello(OURS, "b", B, 20, 0), 0).promised()).isEqualTo(20);

        c.hear(new Answer(OURS, B, 0, 0, true, 0, 19, ""), 0);
        c.forgetWhatWasHeard();
        c.restart();
        assertThat(c.answer(new Hello(OURS, "a", A, 10, 0), 0).promised()).isZero();

        c.hear(new Answer(OURS, B, 0, 0, true, 0, 20, ""), 0);
        assertThat(c.answer(new Hello(OURS, "a", A, 10, 0), 0).promised()).isEqualTo(10);
    }

    @Test
    void aNodeMustShareAVersionWithEveryMember() {
        BootstrapPolicy a = node(A, List.of(A), COORDINATOR);
        var earlier = new Release("earlier", new ProtocolRange(4, 5), 1);
        var later = new Hello(new ProtocolRange(6, 7), "c", C, 0, 0);

        a.see(List.of(up(A, COORDINATOR), new NodeInfo("b", B, List.of(GPU), NodeInfo.State.UP, earlier)));
        assertThat(a.answer(later, 0).refusal())
                .startsWith("the cluster speaks protocol version 5, and c speaks version 6-7");

        a.see(List.of(up(A, COORDINATOR)));
        assertThat(a.answer(later, 0).refusal()).isEmpty();
    }

    @Test
    void aWorkerNeitherFoundsNorJoinsAClusterWithoutVoters() {
        BootstrapPolicy d = node(D, List.of(A), GPU);
        d.hear(inCluster(A, 7, 0), LATER);

        assertThat(d.step(LATER, 1)).isInstanceOf(Step.Wait.class);
    }

    @Test
    void theClusterWithFewerVotersOrElseTheYoungerGivesWay() {
        BootstrapPolicy a = node(A, List.of(A), COORDINATOR);
        assertThat(listen(a, 100)).isEqualTo(new Step.Join(A));
        a.see(List.of(up(A, COORDINATOR)));

        a.hear(inCluster(B, 200, 1), LATER);
        assertThat(a.step(LATER, 0)).isEqualTo(new Step.Stay());
        a.hear(inCluster(B, 200, 2), LATER);
        assertThat(a.step(LATER, 0)).isInstanceOf(Step.GiveUp.class);
        a.hear(inCluster(B, 50, 1), LATER);
        assertThat(a.step(LATER, 0)).isInstanceOf(Step.GiveUp.class);
    }

    @Test
    void oneHalfOfAClusterGivesWayOnceGossipHasHadItsTime() {
        BootstrapPolicy b = node(B, List.of(B), COORDINATOR);
        b.hear(inCluster(A, 7, 1), LATER);
        assertThat(b.step(LATER, 101)).isEqualTo(new Step.Join(A));
        b.see(List.of(up(B, COORDINATOR)));

        assertThat(keepHearing(b, inCluster(A, 7, 1), LATER, 7)).isEqualTo(new Step.Stay());
        assertThat(keepHearing(b, inCluster(A, 7, 1), LATER + 8_000, 0)).isInstanceOf(Step.GiveUp.class);
    }

    @Test
    void aMemberThatIsOnlyUnreachableIsNoRival() {
        BootstrapPolicy b = node(B, List.of(A, B), COORDINATOR);
        b.hear(inCluster(A, 7, 1), LATER);
        assertThat(b.step(LATER, 0)).isEqualTo(new Step.Join(A));
        b.see(List.of(
                new NodeInfo("a", A, List.of(COORDINATOR), NodeInfo.State.UNREACHABLE, RELEASE), up(B, COORDINATOR)));

        assertThat(keepHearing(b, inCluster(A, 7, 2), LATER, 20)).isEqualTo(new Step.Stay());
    }

    @Test
    void aNameIsRefusedOnlyWhileAnotherAddressHasIt() {
        BootstrapPolicy a = node(A, List.of(A), COORDINATOR);
        a.see(List.of(up(A, COORDINATOR), up(B, GPU)));

        assertThat(a.answer(new Hello(OURS, "b", C, 0, 0), 0).refusal())
                .isEqualTo("the name b is taken by the node at b:9822");
        assertThat(a.answer(new Hello(OURS, "b", B, 0, 0), 0).refusal()).isEmpty();
    }

    @Test
    void aGatewayIsStrandedOnlyIfAnotherMayBeInside() {
        BootstrapPolicy only = node(D, List.of(A), GATEWAY);
        only.see(List.of(up(A, COORDINATOR), up(D, GATEWAY)));
        BootstrapPolicy oneOfTwo = node(D, List.of(A), GATEWAY);
        oneOfTwo.see(List.of(up(A, COORDINATOR), up(C, GATEWAY), up(D, GATEWAY)));
        assertThat(oneOfTwo.standing()).isEqualTo(Standing.INSIDE);

        only.restart();
        oneOfTwo.restart();
        assertThat(only.standing()).isEqualTo(Standing.OUTSIDE);
        assertThat(oneOfTwo.standing()).isEqualTo(Standing.STRANDED);

        oneOfTwo.hear(inCluster(C, 0, 0), 0);
        assertThat(oneOfTwo.standing()).isEqualTo(Standing.OUTSIDE);
    }

    /** The step after four seconds in which nothing is heard. */
    private static Step listen(BootstrapPolicy node, long wallClock) {
        for (int second = 1; second < 4; second++) {
            var _ = node.step(LATER + second * 1_000L, wallClock);
        }
        return node.step(LATER + 4_000, wallClock);
    }

    /** The step after an answer has come once a second for this long. */
    private static Step keepHearing(BootstrapPolicy node, Answer answer, long from, int seconds) {
        node.hear(answer, from);
        Step step = node.step(from, 0);
        return seconds == 0 ? step : keepHearing(node, answer, from + 1_000, seconds - 1);
    }

    private static BootstrapPolicy node(NodeAddress address, List<NodeAddress> join, NodeRole role) {
        var settings = new MemberSettings(
                address.host(), Set.of(role), address, address.host(), join, Optional.empty(), false);
        return new BootstrapPolicy(settings, Timing.DEFAULT, OURS);
    }

    private static Answer inCluster(NodeAddress from, long cluster, int voters) {
        return new Answer(OURS, from, cluster, voters, true, 0, 0, "");
    }

    private static NodeInfo up(NodeAddress address, NodeRole role) {
        return new NodeInfo(address.host(), address, List.of(role), NodeInfo.State.UP, RELEASE);
    }
}
