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
import sluice.cluster.Greeting.Answer;
import sluice.cluster.Greeting.Hello;

/**
 * Decides whether a node joins a cluster, founds one or gives its own up. It does no I/O and is told the time.
 *
 * <p>Pekko's seed nodes will not do. Their first founds a cluster whenever the others are slow to answer, no other ever
 * founds one, and two clusters stay apart for good. Here a node greets the nodes that it knows and is not in a cluster
 * with, and:
 *
 * <ul>
 *   <li>joins the best cluster that answers;
 *   <li>founds one only if a majority of the coordinator nodes that it knows answer that they are in none, and it has
 *       the lowest address of those so entitled;
 *   <li>gives up its cluster on finding a better one.
 * </ul>
 *
 * <p>The second rule rests on time, so nodes that stall for seconds can found two clusters, and the third mends that.
 * Different ids show such a split at once, but equal ones do not rule it out: a node takes the id of the cluster that it
 * last tried to join, and Pekko may have obeyed an earlier try. So a node that says for long that it is a member, and is
 * not among the members here, is in another cluster whatever its id.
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

    private record Heard(Answer answer, long at) {}

    private final MemberSettings self;
    private final Timing timing;
    private final int protocol;
    private final Set<NodeAddress> coordinators = new HashSet<>();
    private final Set<NodeAddress> gateways = new HashSet<>();
    private final Map<NodeAddress, Long> callers = new HashMap<>();
    private final Map<NodeAddress, Heard> answers = new HashMap<>();
    /** Since when each node has been in a cluster without being listed in this one. */
    private final Map<NodeAddress, Long> unlistedSince = new HashMap<>();

    private List<NodeInfo> members = List.of();
    private long cluster;
    private long listeningSince;

    BootstrapPolicy(MemberSettings self, Timing timing, int protocol) {
        this.self = self;
        this.timing = timing;
        this.protocol = protocol;
    }

    /** A new actor system begins outside any cluster. The coordinator nodes and gateways seen so far are remembered. */
    void restart(long now) {
        members = List.of();
        answers.clear();
        unlistedSince.clear();
        listeningSince = now;
    }

    /** @param current empty while it is in no cluster */
    void see(List<NodeInfo> current) {
        members = current;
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

    Hello hello() {
        return new Hello(protocol, self.name(), self.address());
    }

    /** Those to be greeted now. */
    Set<NodeAddress> strangers() {
        Set<NodeAddress> strangers = electorate();
        strangers.addAll(callers.keySet());
        if (!inside()) {
            strangers.addAll(gateways);
        }
        members.stream().filter(NodeInfo::present).map(NodeInfo::address).forEach(strangers::remove);
        strangers.remove(self.address());
        return strangers;
    }

    Answer answer(Hello hello, long now) {
        callers.put(hello.from(), now);
        return describe(refusal(hello));
    }

    void hear(Answer answer, long now) {
        answers.put(answer.from(), new Heard(answer, now));
        if (answer.voters() > 0 && !members.isEmpty() && !listed(answer.from())) {
            unlistedSince.putIfAbsent(answer.from(), now);
        } else {
            unlistedSince.remove(answer.from());
        }
    }

    /** @param wallClock names a new cluster, so that ids tell the older of two */
    Step step(long now, long wallClock) {
        answers.values().removeIf(heard -> now - heard.at() > timing.silence() / 2);
        callers.values().removeIf(at -> now - at > timing.silence());
        unlistedSince.keySet().removeIf(address -> !answers.containsKey(address) || listed(address));
        return members.isEmpty() ? seek(now, wallClock) : compare(now);
    }

    Standing standing() {
        if (inside()) {
            return Standing.INSIDE;
        }
        boolean company = heard().anyMatch(answer -> gateways.contains(answer.from()) && answer.voters() == 0);
        return gateways.isEmpty() || company ? Standing.OUTSIDE : Standing.STRANDED;
    }

    private Step compare(long now) {
        Answer own = describe("");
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

    private Step seek(long now, long wallClock) {
        Optional<Answer> best = heard().filter(this::worthJoining)
                .min(Comparator.<Answer, Boolean>comparing(answer -> answer.protocol() != protocol)
                        .thenComparing(BEST_FIRST)
                        .thenComparing(Answer::from));
        if (best.isPresent()) {
            return approach(best.get());
        }
        if (!candidate()) {
            // Once it is entitled, a node with a lower address needs time to find that it is too.
            listeningSince = now;
            return new Step.Wait(whyAlone());
        }
        boolean listened = self.closed() || now - listeningSince >= timing.silence() / 2;
        if (!listened
                || compatible()
                        .anyMatch(other -> other.candidate() && other.from().compareTo(self.address()) < 0)) {
            return new Step.Stay();
        }
        cluster = wallClock;
        return new Step.Join(self.address());
    }

    private Step approach(Answer member) {
        if (member.refusal().isEmpty()) {
            cluster = member.cluster();
            return new Step.Join(member.from());
        }
        String reason = member.from() + " refuses this node: " + member.refusal();
        return member.protocol() == protocol ? new Step.Wait(reason) : new Step.Incompatible(reason);
    }

    /** A cluster that cannot reach its voters is about to down itself. One whose last voter left in good order is not. */
    private boolean worthJoining(Answer answer) {
        return answer.cluster() != 0 && (answer.voters() > 0 || (answer.whole() && self.coordinates()));
    }

    private boolean candidate() {
        Set<NodeAddress> electorate = electorate();
        electorate.add(self.address());
        long agreeing =
                1 + compatible().map(Answer::from).filter(electorate::contains).count();
        return self.coordinates() && members.isEmpty() && 2 * agreeing > electorate.size();
    }

    private String whyAlone() {
        Set<NodeAddress> silent = electorate();
        silent.remove(self.address());
        compatible().map(Answer::from).forEach(silent::remove);
        return silent.isEmpty()
                ? "no coordinator node has founded one yet"
                : "no answer from " + silent + ". Each must be running, be written as in its own --bind, and have a"
                        + " certificate from the same 'sluice cluster init'";
    }

    private String refusal(Hello hello) {
        if (hello.protocol() != protocol) {
            return "the cluster speaks protocol version %d, and %s speaks version %d"
                    .formatted(protocol, hello.name(), hello.protocol());
        }
        return members.stream()
                .filter(node -> node.present() && node.name().equals(hello.name()))
                .filter(node -> !node.address().equals(hello.from()))
                .map(node -> "the name " + node.name() + " is taken by the node at " + node.address())
                .findAny()
                .orElse("");
    }

    private Answer describe(String refusal) {
        boolean whole = members.stream().allMatch(NodeInfo::present);
        return new Answer(protocol, self.address(), member() ? cluster : 0, voters(), whole, candidate(), refusal);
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
        return heard().filter(answer -> answer.protocol() == protocol);
    }
}
