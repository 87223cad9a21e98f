package sluice.cluster;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import sluice.actors.model.Timing;
import sluice.actors.wire.ProtocolRange;
import sluice.cluster.BootstrapPolicy.Step;
import sluice.cluster.Greeting.Answer;
import sluice.cluster.Greeting.Hello;

/**
 * Coordinator nodes and one worker start on a virtual clock. Until the trouble ends they start late and stall, and their
 * greetings are lost, delayed, reordered and repeated. Pekko is modelled by what matters here: it takes a join late,
 * ignores one once it is a member, and shows its members later still.
 */
final class SimulatedStart {
    private static final long PULSE = 250;
    private static final long TROUBLE = 120_000;
    private static final long CALM = 100_000;
    private static final Release RELEASE = new Release("test", ProtocolRange.CURRENT, 1);

    private record Letter(Greeting greeting, long due) {}

    final List<Node> nodes = new ArrayList<>();
    int founded;

    private final Random random;
    private final int longestStall;
    private final double loss;
    private boolean killFirstWinner;
    private long now;

    SimulatedStart(int seed, int coordinators, int longestStall) {
        this.random = new Random(seed * 0x9E3779B97F4A7C15L);
        this.longestStall = longestStall;
        this.loss = random.nextDouble(0.4);
        List<NodeAddress> all = IntStream.range(0, coordinators)
                .mapToObj(i -> NodeAddress.parse("box" + i))
                .toList();
        all.forEach(address -> nodes.add(new Node(address, NodeRole.COORDINATOR, all)));
        nodes.add(new Node(NodeAddress.parse("a-worker"), NodeRole.GPU, all));
    }

    /** It dies for good, with a majority bound to it. */
    SimulatedStart killingTheFirstWinner() {
        killFirstWinner = true;
        return this;
    }

    SimulatedStart run() {
        for (now = PULSE; now < TROUBLE + longestStall + CALM && !united(); now += PULSE) {
            List.copyOf(nodes).forEach(Node::run);
        }
        return this;
    }

    boolean united() {
        return nodes.stream().allMatch(node -> node.cluster.containsAll(nodes));
    }

    private Optional<Node> at(NodeAddress address) {
        return nodes.stream().filter(node -> node.address.equals(address)).findAny();
    }

    private void send(NodeAddress to, Greeting greeting) {
        boolean troubled = now < TROUBLE;
        at(to).filter(node -> now >= node.startsAt).ifPresent(node -> {
            do {
                if (!troubled || random.nextDouble() >= loss) {
                    long delay = troubled && random.nextInt(8) == 0 ? random.nextInt(longestStall) : 0;
                    node.mailbox.add(new Letter(greeting, now + delay));
                }
            } while (troubled && random.nextInt(20) == 0);
        });
    }

    /** A thread that now and then gets no CPU. */
    private final class Actor {
        private long stalledUntil;

        boolean runs() {
            if (now > stalledUntil + PULSE && now < TROUBLE && random.nextInt(12) == 0) {
                stalledUntil = now + random.nextInt(1 + random.nextInt(longestStall));
            }
            return now >= stalledUntil;
        }
    }

    final class Node {
        private final NodeAddress address;
        private final NodeRole role;
        private final BootstrapPolicy policy;
        private final long startsAt = random.nextBoolean() ? 0 : random.nextInt(30_000);
        private final long clockError = random.nextInt(1_000_000);
        private final Queue<Letter> mailbox = new PriorityQueue<>(Comparator.comparingLong(Letter::due));
        private final Queue<NodeAddress> joins = new ArrayDeque<>();
        private final Actor bootstrap = new Actor();
        private final Actor daemon = new Actor();
        private final Actor publisher = new Actor();
        /** Shared by the members, and empty outside. */
        private List<Node> cluster = new ArrayList<>();

        private List<NodeInfo> view = List.of();

        private Node(NodeAddress address, NodeRole role, List<NodeAddress> all) {
            this.address = address;
            this.role = role;
            var settings = new MemberSettings(
                    address.host(), Set.of(role), address, address.host(), all, Optional.empty(), false);
            this.policy = new BootstrapPolicy(settings, Timing.DEFAULT, RELEASE.protocol());
        }

        private void run() {
            if (now < startsAt) {
                return;
            }
            if (publisher.runs()) {
                view = cluster.stream().map(Node::info).toList();
            }
            if (daemon.runs()) {
                while (!joins.isEmpty()) {
                    at(joins.remove()).ifPresent(this::join);
                }
            }
            if (bootstrap.runs()) {
                if (now < TROUBLE && random.nextInt(200) == 0) {
                    policy.forgetWhatWasHeard(); // Its actor threw.
                    policy.see(view);
                }
                readGreetings();
                pulse();
            }
        }

        private NodeInfo info() {
            return new NodeInfo(address.host(), address, List.of(role), NodeInfo.State.UP, RELEASE);
        }

        private void join(Node through) {
            if (cluster.isEmpty() && (through == this || !through.cluster.isEmpty())) {
                founded += through == this ? 1 : 0;
                cluster = through.cluster;
                cluster.add(this);
            }
        }

        private void readGreetings() {
            while (!mailbox.isEmpty() && mailbox.peek().due <= now) {
                switch (mailbox.remove().greeting) {
                    case Hello hello -> send(hello.from(), policy.answer(hello, now));
                    case Answer answer -> policy.hear(answer, now);
                }
            }
        }

        private void pulse() {
            policy.see(view);
            switch (policy.step(now, now + clockError)) {
                case Step.Join(NodeAddress through)
                when killFirstWinner && through.equals(address) -> {
                    killFirstWinner = false;
                    nodes.remove(this);
                }
                case Step.Join(NodeAddress through) -> joins.add(through);
                case Step.GiveUp _ -> restart();
                default -> {}
            }
            if (now % (2 * PULSE) == 0) {
                policy.strangers().forEach(stranger -> send(stranger, policy.hello(stranger)));
            }
        }

        private void restart() {
            cluster.remove(this);
            cluster = new ArrayList<>();
            view = List.of();
            joins.clear();
            policy.restart();
        }
    }
}
