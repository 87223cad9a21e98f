package sluice.app.node;

import static java.util.Objects.requireNonNull;
import static sluice.app.node.Waiting.PULSE;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sluice.app.config.Settings;
import sluice.cluster.MemberSettings;
import sluice.cluster.Membership;
import sluice.cluster.Standing;
import sluice.cluster.child.ChildLauncher;
import sluice.cluster.child.ChildStatus;
import sluice.cluster.child.Supervisor;

/** A node's processes and what joins them: its membership of a cluster, and a supervised child for each device. */
final class NodeProcesses {
    /** The name of a node that is in no cluster but its own. */
    static final String ALONE = "local";

    private static final Logger LOG = LoggerFactory.getLogger(NodeProcesses.class);

    private final Settings settings;
    private final Wiring wiring;
    private final NodeAssembly node;

    /** Absent where one process has every role, and nobody can join it. */
    private volatile @Nullable Membership membership;

    private volatile List<Supervisor> children = List.of();

    NodeProcesses(Settings settings, Wiring wiring, NodeAssembly node) {
        this.settings = settings;
        this.wiring = wiring;
        this.node = node;
    }

    /** @param apart the devices that are to have processes of their own */
    void start(Optional<MemberSettings> member, List<DeviceSpec> apart) {
        if (member.isEmpty() && apart.isEmpty()) {
            node.runAlone();
            return;
        }
        Map<String, ChildLauncher> launchers = IntStream.range(0, apart.size())
                .mapToObj(index -> ChildSettings.id(apart, index))
                .collect(Collectors.toMap(id -> id, id -> DeviceProcess.launch(id, wiring)));
        Membership joining = node.join(member.orElseGet(
                () -> MemberSettings.closed(ALONE, settings.cluster().roles())));
        membership = joining;
        MemberSettings self = joining.settings();
        if (self.credentials().isEmpty()) {
            LOG.warn("no TLS: whoever can connect to {} can join this cluster", self.address());
        } else if (member.isPresent()) {
            LOG.info("{} meets other nodes at {}, over mutual TLS", self.name(), self.address());
        }
        if (!apart.isEmpty()) {
            Duration watchdog = settings.workers().gpu().watchdog();
            children = ChildSettings.forEach(apart, settings, self).stream()
                    .map(child -> new Supervisor(
                            child.name(), requireNonNull(launchers.get(child.id())), child.toLine(), watchdog, joining))
                    .toList();
        }
        node.observer().follow(children);
    }

    /** Until it has joined and its children are warm. It throws if the cluster refuses it. */
    void awaitReady() {
        Optional.ofNullable(membership).ifPresent(member -> member.joined().join());
        while (!Supervisor.ready(children)) {
            LockSupport.parkNanos(PULSE.toNanos());
        }
    }

    /** The names of the children that have started without a failure. */
    List<String> soundChildren() {
        return children.stream()
                .map(Supervisor::status)
                .filter(child -> child.restarts() == 0)
                .map(ChildStatus::name)
                .toList();
    }

    Standing standing() {
        return Optional.ofNullable(membership).map(Membership::standing).orElse(Standing.INSIDE);
    }

    /** Ends the children, and waits for that. */
    void stopChildren() {
        Supervisor.stop(children);
    }
}
