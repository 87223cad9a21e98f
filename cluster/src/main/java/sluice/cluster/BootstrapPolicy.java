package sluice.cluster;

import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import sluice.actors.model.Timing;
import sluice.actors.wire.ProtocolRange;
import sluice.cluster.Greeting.Answer;
import sluice.cluster.Greeting.Hello;

/**
 * Decides whether a node joins a cluster, founds one or gives its own up. It does no I/O and is told the time.
 *
 * <p>Pekko's seed nodes will not do: their first founds a cluster whenever the others are slow to answer, and no other
 * ever founds one. Cluster Bootstrap also decides by a time limit, and neither mends a split. Here a node greets the nodes
 * that it knows and is not in a cluster with, and:
 *
 * <ul>
 *   <li>joins the best cluster that answers;
 *   <li>founds one only on winning an {@link Election} among the coordinator nodes that it knows;
 *   <li>gives up its cluster on finding a better one.
 * </ul>
 *
 * <p>The third rule is for a majority that restarts while the rest are cut off, and for nodes with different lists.
 * Different ids show such a split at once, but equal ones do not rule it out: the halves of one cluster share its id. So a
 * node that says for long that it is a member, and is not among the members here, is in another cluster whatever its id.
 */
final class BootstrapPolicy {
    sealed interface Step {
        record Stay() implements Step {}

        record Wait(String reason) implements Step {}

        /** Its own address founds a cluster. */
        record Join(NodeAddress through) implements Step {}

        record GiveUp(String reason) implements Step {}

        /** No amount of waiting will help. */
        record Incompatible(String reason) implements Step {}
    }

    /** The most voters, and then the oldest. */
    private static final Comparator<Answer> BEST_FIRST =
            Comparator.<Answer>comparingInt(answer -> -answer.voters()).thenComparingLong(Answer::cluster);

    /** How many of the protocol's silences a promise outlasts. */
    private static final int SILENCES_PER_PROMISE = 8;

    private record Heard(Answer answer, long at) {}

    private final MemberSettings self;
    private final Timing timing;
    private final ProtocolRange protocol;
    private final Election election;
    private final Set<NodeAddress> coordinators = new HashSet<>();
    private final Set<NodeAddress> gateways = new HashSet<>();
    private final Map<NodeAddress, Long> callers = new HashMap<>();
    private final Map<NodeAddress, Heard> answers = new HashMap<>();
    /** Since when each node has been in a cluster without being listed in this one. */
    private final Map<NodeAddress, Long> unlistedSince = new HashMap<>();

    private List<NodeInfo> members = List.of();
    private long cluster;
    private boolean hasJoined;
    private long lastStep;
    /** The time for which it has been running. A stall of its own is not the silence of others. */
    private long awake;

    private long listeningSince;

    BootstrapPolicy(MemberSettings self, Timing timing, ProtocolRange protocol) {
        this.self = self;
        this.timing = timing;
        this.protocol = protocol;
        this.election = new Election(self.address());
    }

    /** A new actor system begins outside any cluster. The coordinator nodes and gateways seen so far are remembered. */
    void restart() {
        if (hasJoined || election.won()) {
            election.reset();
        }
        hasJoined = false;
        forgetWhatWasHeard();
    }

    /** What it has promised, and the id of its cluster, stay. The rest is heard again within a second. */
    void forgetWhatWasHeard() {
        members = List.of();
        answers.clear();
        callers.clear();
        unlistedSince.clear();
        listeningSince = awake;
    }

    /** @param current empty while it is in no cluster */
    void see(List<NodeInfo> current) {
        members = current;
        hasJoined |= !current.isEmpty();
        for (NodeInfo node : current) {
            if (node.state() == NodeInfo.State.LEAVING) {
                coordinators.remove(node.address());
                gateways.remove(node.address());
            } else if (node.present() && !node.address().equals(self.address())) {
                if (node.roles().contains(NodeRole.COORDINATOR)) {
                    coordinators.add(node.address());
                }
                if (node.roles().contains(NodeRole.GATEWAY)) {
                    gateways.add(node.address());
                }
            }
        }
    }

    Hello hello(NodeAddress to) {
        long ballot = election.won() || hasJoined ? 0 : election.ballot();
        return new Hello(protocol, self.name(), self.address(), ballot, election.promisedTo(to));
    }

    /** Those to be greeted now. */
    Set<NodeAddress> strangers() {
        Set<NodeAddress> strangers = electorate();
        strangers.addAll(callers.keySet());
        if (!inside()) {
            strangers.addAll(gateways);
        }
        if (!hasJoined) {
            election.awaited().ifPresent(strangers::add);
        }
        members.stream().filter(NodeInfo::present).map(NodeInfo::address).forEach(strangers::remove);
        strangers.remove(self.address());
        return strangers;
    }

    /** Empty if it has not answered lately. */
    Optional<ProtocolRange> spokenBy(NodeAddress node) {
        return Optional.ofNullable(answers.get(node))
                .map(heard -> heard.answer().protocol());
    }

    Answer answer(Hello hello, long now) {
        String refusal = refusal(hello);
        callers.put(hello.from(), now);
        if (hello.ballot() != 0 && refusal.isEmpty() && !hasJoined && heard().noneMatch(this::worthJoining)) {
            election.consider(hello.from(), hello.ballot(), awake);
        }
        long promised = hasJoined ? 0 : election.promisedTo(hello.from());
        return describe(promised, hello.promised() == election.ballot() ? 0 : hello.promised(), refusal);
    }

    void hear(Answer answer, long now) {
        answers.put(answer.from(), new Heard(answer, now));
        election.hear(answer.from(), answer.abandoned(), awake);
        if (answer.voters() > 0 && !members.isEmpty() && !listed(answer.from())) {
            unlistedSince.putIfAbsent(answer.from(), now);
        } else {
            unlistedSince.remove(answer.from());
        }
    }

    /** @param wallClock names a new cluster, so that ids tell the older of two */
    Step step(long now, long wallClock) {
        awake += Math.clamp(now - lastStep, 0, timing.tick());
        lastStep = now;
        election.forgetIfSilentSince(awake - SILENCES_PER_PROMISE * timing.silence());
        answers.values().removeIf(heard -> now - heard.at() > timing.silence() / 2);
        callers.values().removeIf(at -> now - at > timing.silence());
        unlistedSince.keySet().removeIf(address -> !answers.containsKey(address) || listed(address));
        return hasJoined ? compare(now) : seek(wallClock);
    }

    Standing standing() {
        if (inside()) {
            return Standing.INSIDE;
        }
        boolean company = heard().anyMatch(answer -> gateways.contains(answer.from()) && answer.voters() == 0);
        return gateways.isEmpty() || company ? Standing.OUTSIDE : Standing.STRANDED;
    }

    private Step compare(long now) {
        Answer own = describe(0, 0, "");
        // Between equals the coordinator nodes decide, and the others follow when their own has gone.
        Comparator<Answer> precedence = self.coordinates() ? BEST_FIRST.thenComparing(Answer::from) : BEST_FIRST;
        return compatible()
                .filter(other -> other.voters() > 0 && apart(other, now) && precedence.compare(other, own) < 0)
                .findAny()
                .<Step>map(other -> new Step.GiveUp(other.from() + " is in another cluster, which takes precedence"))
                .orElseGet(Step.Stay::new);
    }

    private boolean apart(Answer other, long now) {
        return other.cluster() != cluster || now - unlistedSince.getOrDefault(other.from(), now) > timing.silence();
    }

    private boolean listed(NodeAddress address) {
        return members.stream().anyMatch(node -> node.address().equals(address));
    }

    private Step seek(long wallClock) {
        if (election.won()) {
            return new Step.Join(self.address());
        }
        Optional<Answer> best = heard().filter(this::worthJoining)
                .min(Comparator.<Answer, Boolean>comparing(answer -> !compatible(answer))
                        .thenComparing(BEST_FIRST)
                        .thenComparing(Answer::from));
        if (best.isPresent() || !self.coordinates() || !majority(compatible())) {
            election.withdraw();
            listeningSince = awake;
            return best.map(this::approach).orElseGet(() -> new Step.Wait(whyAlone()));
        }
        // A cluster that outlived this majority gets time to answer.
        if (self.closed() || awake - listeningSince >= timing.silence() / 2) {
            election.stand(wallClock);
        }
        long ballot = election.ballot();
        if (ballot == 0 || !majority(compatible().filter(answer -> answer.promised() == ballot))) {
            return election.awaited()
                    .filter(candidate -> !answers.containsKey(candidate))
                    .<Step>map(candidate -> new Step.Wait(candidate + " was about to found one, and has fallen silent"))
                    .orElseGet(Step.Stay::new);
        }
        election.win();
        cluster = ballot;
        return new Step.Join(self.address());
    }

    private Step approach(Answer member) {
        if (member.refusal().isEmpty()) {
            cluster = member.cluster();
            return new Step.Join(member.from());
        }
        String reason = member.from() + " refuses this node: " + member.refusal();
        return compatible(member) ? new Step.Wait(reason) : new Step.Incompatible(reason);
    }

    /** A cluster that cannot reach its voters is about to down itself. One whose last voter left in good order is not. */
    private boolean worthJoining(Answer answer) {
        return answer.cluster() != 0 && (answer.voters() > 0 || (answer.whole() && self.coordinates()));
    }

    /** Whether these and this node are most of the electorate. */
    private boolean majority(Stream<Answer> others) {
        Set<NodeAddress> electorate = electorate();
        electorate.add(self.address());
        return 2 * (1 + others.map(Answer::from).filter(electorate::contains).count()) > electorate.size();
    }

    private String whyAlone() {
        Optional<Answer> foreign = heard().filter(answer -> !compatible(answer)).findAny();
        if (foreign.isPresent()) {
            return "%s speaks protocol version %s, and this node speaks version %s"
                    .formatted(foreign.get().from(), foreign.get().protocol(), protocol);
        }
        Set<NodeAddress> silent = electorate();
        silent.remove(self.address());
        silent.removeAll(answers.keySet());
        return silent.isEmpty()
                ? "no coordinator node has founded one yet"
                : "no answer from " + silent + ". Each must be running, be written as in its own --bind, and have a"
                        + " certificate from the same 'sluice cluster init'";
    }

    /** The versions that this node and every other member speak. */
    private ProtocolRange spoken() {
        return members.stream()
                .filter(node -> node.state() != NodeInfo.State.DOWN)
                .map(node -> node.release().protocol())
                .filter(protocol::meets)
                .reduce(protocol, ProtocolRange::sharedWith);
    }

    private String refusal(Hello hello) {
        if (!hello.protocol().meets(spoken())) {
            return "the cluster speaks protocol version %s, and %s speaks version %s. See docs/upgrading.md"
                    .formatted(spoken(), hello.name(), hello.protocol());
        }
        return members.stream()
                .filter(node -> node.present() && node.name().equals(hello.name()))
                .filter(node -> !node.address().equals(hello.from()))
                .map(node -> "the name " + node.name() + " is taken by the node at " + node.address())
                .findAny()
                .orElse("");
    }

    private Answer describe(long promised, long abandoned, String refusal) {
        boolean whole = members.stream().allMatch(NodeInfo::present);
        return new Answer(
                spoken(), self.address(), member() ? cluster : 0, voters(), whole, promised, abandoned, refusal);
    }

    private boolean member() {
        return members.stream()
                .anyMatch(node -> node.present() && node.address().equals(self.address()));
    }

    private int voters() {
        return member() ? (int) members.stream().filter(NodeInfo::votes).count() : 0;
    }

    private boolean inside() {
        return voters() > 0
                && members.stream()
                        .anyMatch(node -> node.state() == NodeInfo.State.UP
                                && node.address().equals(self.address()));
    }

    private Set<NodeAddress> electorate() {
        Set<NodeAddress> electorate = new TreeSet<>(self.join());
        electorate.addAll(coordinators);
        return electorate;
    }

    private Stream<Answer> heard() {
        return answers.values().stream().map(Heard::answer);
    }

    private Stream<Answer> compatible() {
        return heard().filter(this::compatible);
    }

    private boolean compatible(Answer answer) {
        return answer.protocol().meets(protocol);
    }
}
