package sluice.app.dashboard;

import java.io.IOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sluice.actors.NodeRuntime;
import sluice.app.config.HttpOptions;
import sluice.cluster.Credentials;
import sluice.cluster.MemberSettings;
import sluice.cluster.Membership;
import sluice.cluster.NodeAddress;
import sluice.cluster.NodeInfo;
import sluice.cluster.Standing;
import sluice.cluster.child.ChildStatus;
import sluice.cluster.child.Supervisor;
import sluice.dashboard.Dashboard;
import sluice.dashboard.HttpSettings;
import sluice.filecoin.ProofKind;
import sluice.gateway.GatewaySettings;
import sluice.gateway.ProvingService;
import sluice.gateway.canary.Canary;
import sluice.gateway.canary.CanaryStatus;
import sluice.gateway.upstream.Route;
import sluice.gateway.upstream.Router;
import sluice.groth16.SluiceException;
import sluice.telemetry.admin.Administration;
import sluice.telemetry.agent.TelemetryAgent;
import sluice.telemetry.chain.ChainClock;
import sluice.telemetry.chain.ChainSettings;
import sluice.telemetry.model.ClusterModel;
import sluice.telemetry.report.ChainReport;
import sluice.telemetry.report.Host;
import sluice.telemetry.report.NodeState;
import sluice.telemetry.report.Snapshot;

/** Joins one process to the telemetry of its cluster. Whoever assembles the process tells it each part as that starts. */
public final class NodeStatus implements Host, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(NodeStatus.class);

    private final TelemetryAgent agent;

    private volatile Optional<Membership> membership = Optional.empty();
    private volatile List<Supervisor> children = List.of();
    private volatile Optional<Canary> canary = Optional.empty();
    private volatile Optional<ChainClock> clock = Optional.empty();
    private volatile Life life = Life.STARTING;
    private Optional<Dashboard> dashboard = Optional.empty();

    public NodeStatus(String name, NodeRuntime runtime) {

        this.agent = new TelemetryAgent(name, runtime, this);
    }

    public void follow(ProvingService service, GatewaySettings settings, Optional<Router> router) {
        agent.follow(service, settings.checkThreads(), router);
    }

    public void follow(Canary own) {
        canary = Optional.of(own);
    }

    /** For a gateway. It reads the chain from now on, if the settings name any miner. */
    public void follow(ChainSettings settings, ProvingService service, Optional<Router> router) {
        var own = new ChainClock(settings, agent.model(), System::currentTimeMillis);
        clock = Optional.of(own);
        service.onArrival(own::hear);
        own.start(
                administration(),
                miner -> router.map(upstream -> upstream.routes().of(ProofKind.WINDOW_POST, miner))
                        .filter(route -> route == Route.UPSTREAM || route == Route.MIRROR)
                        .isEmpty());
    }

    public void follow(Membership joined) {
        membership = Optional.of(joined);
    }

    public void follow(List<Supervisor> processes) {
        children = processes;
    }

    /** Opens the HTTP port, if the settings ask for one, and returns the page's address. */
    public Optional<URI> serve(HttpOptions options) throws IOException {
        Optional<NodeAddress> wanted = options.address(agent.jobs().isPresent());
        if (wanted.isEmpty()) {
            return Optional.empty();
        }
        NodeAddress address = wanted.get();
        var socket = new InetSocketAddress(address.resolve(), address.port());
        agent.watch();
        try {
            dashboard = Optional.of(new Dashboard(
                    new HttpSettings(socket, options.token(), options.readToken(), options.hosts()), agent));
            LOG.info("dashboard at {} with its token in {}", dashboard.get().address(), options.tokenFile());
        } catch (BindException e) {
            String problem = "cannot serve the dashboard on " + address + ": " + e.getMessage();
            if (options.required()) {
                throw new SluiceException(problem, e);
            }
            LOG.warn("{}; going on without it. --http chooses another address", problem);
        }
        return dashboard.map(Dashboard::address);
    }

    public Administration administration() {
        return agent.administration();
    }

    /** From the latest reports, without asking any node. */
    public Snapshot cluster() {
        return agent.model().snapshot();
    }

    /** Whether another gateway has lately said that it is ready, and so could take this one's callers. */
    public boolean anotherGatewayIsReady() {
        ClusterModel model = agent.model();
        return model.snapshot().gateways().stream()
                .anyMatch(node ->
                        node.state() == NodeState.State.UP && !node.name().equals(model.name()));
    }

    public void ready() {
        life = Life.READY;
    }

    /** Tells the dashboards at once, so that the silence to come is no alarm. */
    public void stopping() {
        life = Life.STOPPING;
        agent.report();
    }

    @Override
    public Life life() {
        boolean outside = membership.isPresent() && membership.get().standing() != Standing.INSIDE;
        return life == Life.READY && outside ? Life.CUT_OFF : life;
    }

    /** Credentials that were made up for one machine's own processes are nobody's to renew. */
    @Override
    public Optional<Instant> certificateExpiry() {
        return membership
                .map(Membership::settings)
                .filter(member -> !member.closed() && !member.name().contains("/"))
                .flatMap(MemberSettings::credentials)
                .map(Credentials::expiry);
    }

    @Override
    public List<NodeInfo> members() {
        return membership.map(Membership::members).orElse(List.of());
    }

    @Override
    public List<ChildStatus> children() {
        return children.stream().map(Supervisor::status).toList();
    }

    @Override
    public List<CanaryStatus> canaries() {
        return canary.map(Canary::statuses).orElse(List.of());
    }

    @Override
    public Optional<ChainReport> chain() {
        return clock.map(ChainClock::report);
    }

    @Override
    public boolean restart(String name) {
        return children.stream()
                .filter(child -> child.status().name().equals(name))
                .anyMatch(Supervisor::restart);
    }

    @Override
    public void close() {
        clock.ifPresent(ChainClock::close);
        dashboard.ifPresent(Dashboard::close);
        agent.close();
    }
}
