package sluice.app.node;

import static sluice.app.node.Waiting.PULSE;
import static sluice.app.node.Waiting.within;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sluice.app.cluster.ClusterProvers;
import sluice.app.cluster.Maintenance;
import sluice.app.config.ChainOptions;
import sluice.app.config.Settings;
import sluice.cluster.MemberSettings;
import sluice.cluster.NodeRole;
import sluice.cluster.Standing;
import sluice.gateway.canary.Canary;
import sluice.telemetry.admin.Administration;

/** The life of a serving node: it listens at once, reports ready when it is warm, and drains when told to stop. */
final class Daemon {
    private static final Logger LOG = LoggerFactory.getLogger(Daemon.class);

    private final Settings settings;
    private final Wiring wiring;
    private final Optional<MemberSettings> member;
    private final String name;

    Daemon(Settings settings, Wiring wiring) throws IOException {
        this.settings = settings;
        this.wiring = wiring;
        this.member = settings.cluster().member();
        this.name = member.map(MemberSettings::name).orElse(NodeProcesses.ALONE);
    }

    /** Returns after SIGTERM or SIGINT. It throws if the node cannot become ready. */
    void serve() throws IOException {
        try (var node = new NodeAssembly(name, settings, wiring)) {
            Preflight.check(settings, node.parameters()).forEach(LOG::warn);
            List<DeviceSpec> apart = new Roles(settings).addTo(node);
            node.observer().serve(settings.http());
            var processes = new NodeProcesses(settings, wiring, node);
            var signals = StopSignals.install();
            try (Listener listener = listen(node)) {
                processes.start(member, apart);
                live(node, processes, Optional.ofNullable(listener), signals);
            } finally {
                processes.stopChildren();
            }
        }
    }

    private @Nullable Listener listen(NodeAssembly node) {
        if (!settings.cluster().has(NodeRole.GATEWAY)) {
            return null;
        }
        node.observer().follow(ChainOptions.read(settings), node.service(), node.router());
        boolean guarded = settings.service().listener().token().isPresent();
        Administration administration = node.observer().administration();
        return new Listener(
                settings,
                node.service(),
                new ClusterProvers(administration),
                node.router(),
                List.of(Maintenance.service(administration, guarded)));
    }

    private void live(NodeAssembly node, NodeProcesses processes, Optional<Listener> listener, StopSignals signals) {
        CompletableFuture<String> warm = CompletableFuture.supplyAsync(
                new WarmUp(name, settings, node, processes)::await,
                Thread.ofPlatform().daemon().name("sluice-warm-up")::start);
        Optional<Canary> canary = listener.flatMap(port -> settings.service()
                .canary()
                .map(own -> new Canary(own, node.service(), node.router(), new CanarySite(port, node.observer()))));
        canary.ifPresent(node.observer()::follow);
        boolean wasReady = false;
        do {
            boolean ready = within(warm, Duration.ZERO);
            listener.ifPresent(port -> port.serve(processes.standing(), ready));
            if (ready && !wasReady) {
                wasReady = true;
                node.observer().ready();
                LOG.info("{}", warm.join());
                Thread.ofPlatform().daemon().name("sluice-preload").start(node::preload);
                canary.ifPresent(Canary::start);
            }
        } while (!within(signals.first(), PULSE));

        canary.ifPresent(Canary::close);
        node.observer().stopping();
        var drain = new Drain(
                node,
                listener,
                () -> !warm.isDone() && (member.isEmpty() || processes.standing() == Standing.INSIDE),
                signals.second());
        drain.finishWork(settings.service().drainTimeout(), member.map(MemberSettings::name));
        processes.stopChildren(); // Which can take half a minute, so the port is still open.
        drain.closePort();
        node.announceStop();
    }
}
