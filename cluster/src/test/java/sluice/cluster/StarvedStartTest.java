package sluice.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import sluice.actors.model.Timing;
import sluice.actors.wire.ProtocolRange;
import sluice.cluster.BootstrapPolicy.Step;
import sluice.cluster.Greeting.Answer;
import sluice.cluster.Greeting.Hello;

/**
 * Coordinator nodes start together on a virtual clock, and their actors stall at random for a minute. Pekko is modelled
 * by what matters here: it takes a join late, ignores one once it is a member, and shows its members later still.
 */
class StarvedStartTest {
    private static final long PULSE = 250;
    private static final long STARVED = 60_000;

    private final List<Node> nodes = new ArrayList<>();
    private Random random;
    private long now;
    private int founded;

    @Test
    void theyAlwaysEndInOneCluster() {
        int splits = 0;
        for (int seed = 0; seed < 300; seed++) {
            run(seed, 2 + seed % 2);

            assertThat(nodes.getFirst().cluster).as("seed %d", seed).containsExactlyInAnyOrderElementsOf(nodes);
            splits += founded > 1 ? 1 : 0;
        }
        assertThat(splits).as("runs in which more than one was founded").isGreaterThan(10);
    }

    private void run(int seed, int count) {
        random = new Random(seed);
        founded = 0;
        nodes.clear();
        List<NodeAddress> all = IntStream.range(0, count)
                .mapToObj(i -> NodeAddress.parse("box" + i))
                .toList();
        all.forEach(address -> nodes.add(new Node(address, all)));
        for (now = PULSE; now < 2 * STARVED; now += PULSE) {
            nodes.forEach(Node::run);
        }
    }

    private Node at(NodeAddress address) {
        return nodes.stream()
                .filter(node -> node.address.equals(address))
                .findAny()
                .orElseThrow();
    }

    /** A thread that now and then gets no CPU for seconds. */
    private final class Actor {
        private long stalledUntil;

        boolean runs() {
            if (now >= stalledUntil && now < STARVED && random.nextInt(10) == 0) {
                stalledUntil = now + random.nextInt(6_000);
            }
            return now >= stalledUntil;
        }
    }

    private final class Node {
        final NodeAddress address;
        final BootstrapPolicy policy;
        final Queue<Greeting> greetings = new ArrayDeque<>();
        final Queue<NodeAddress> joins = new ArrayDeque<>();
        final Actor greeter = new Actor();
        final Actor daemon = new Actor();
        final Actor publisher = new Actor();
        /** Shared by the members, and empty outside. */
        List<Node> cluster = new ArrayList<>();

        List<NodeInfo> view = List.of();

        Node(NodeAddress address, List<NodeAddress> all) {
            this.address = address;
            var settings = new MemberSettings(
                    address.host(),
                    Set.of(NodeRole.COORDINATOR),
                    address,
                    address.host(),
                    all,
                    Optional.empty(),
                    false);
            this.policy = new BootstrapPolicy(settings, Timing.DEFAULT, 1);
        }

        void run() {
            if (publisher.runs()) {
                view = cluster.stream()
                        .map(node -> new NodeInfo(
                                node.address.host(),
                                node.address,
                                List.of(NodeRole.COORDINATOR),
                                NodeInfo.State.UP,
                                new Release("test", ProtocolRange.CURRENT, 1)))
                        .toList();
            }
            if (daemon.runs()) {
                while (!joins.isEmpty()) {
                    join(at(joins.remove()));
                }
            }
            if (greeter.runs()) {
                readGreetings();
                pulse();
            }
        }

        private void join(Node through) {
            if (cluster.isEmpty() && (through == this || !through.cluster.isEmpty())) {
                founded += through == this ? 1 : 0;
                cluster = through.cluster;
                cluster.add(this);
            }
        }

        private void readGreetings() {
            while (!greetings.isEmpty()) {
                switch (greetings.remove()) {
                    case Hello hello -> at(hello.from()).greetings.add(policy.answer(hello, now));
                    case Answer answer -> policy.hear(answer, now);
                }
            }
        }

        private void pulse() {
            policy.see(view);
            switch (policy.step(now, now)) {
                case Step.Join(NodeAddress through) -> joins.add(through);
                case Step.GiveUp _ -> restart();
                default -> {}
            }
            policy.strangers().forEach(stranger -> at(stranger).greetings.add(policy.hello()));
        }

        private void restart() {
            cluster.remove(this);
            cluster = new ArrayList<>();
            view = List.of();
            joins.clear();
            policy.restart(now);
        }
    }
}
