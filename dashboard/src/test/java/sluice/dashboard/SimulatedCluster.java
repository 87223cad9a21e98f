package sluice.dashboard;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import sluice.actors.NodeRuntime;
import sluice.actors.attempts.AttemptHistory;
import sluice.actors.attempts.Diagnosis;
import sluice.actors.model.JobSpec;
import sluice.actors.model.Rank;
import sluice.actors.model.Timing;
import sluice.actors.model.WorkClass;
import sluice.actors.protocol.ControlResult;
import sluice.actors.protocol.Status;
import sluice.filecoin.CircuitId;
import sluice.filecoin.ProofKind;
import sluice.gateway.jobs.JobChanges;
import sluice.gateway.jobs.JobInfo;
import sluice.gateway.jobs.JobResult;
import sluice.gateway.jobs.JobView;
import sluice.gateway.jobs.Priority;
import sluice.gateway.jobs.Timings;
import sluice.gateway.jobs.Usage;
import sluice.simulator.world.Plan;
import sluice.simulator.world.Rehearsal;
import sluice.telemetry.Telemetry;
import sluice.telemetry.admin.Administration;
import sluice.telemetry.jobs.JobIndex;
import sluice.telemetry.jobs.JobQuery;
import sluice.telemetry.jobs.JobRow;
import sluice.telemetry.model.ClusterModel;
import sluice.telemetry.report.ChainReport;
import sluice.telemetry.report.GatewayHealth;
import sluice.telemetry.report.Host;
import sluice.telemetry.report.NodeReport;
import sluice.telemetry.report.Probe;

/** A real dashboard, fed by the simulator's scheduler, ledgers and trackers. Virtual time moves only when told to. */
final class SimulatedCluster implements Telemetry, AutoCloseable {
    static final String TOKEN = "open-sesame";
    static final String READ_TOKEN = "just-looking";
    static final String SERVER = "gateway0";

    private static final NodeReport.Memory MEMORY = new NodeReport.Memory(4242, 3L << 30, 2L << 30);

    final Rehearsal world;
    volatile ClusterModel model;

    /** While this is set, no order is answered. */
    volatile boolean frozen;

    volatile Host.Life life = Host.Life.READY;
    volatile List<String> faults = List.of();
    volatile String gatewayMetrics = "";

    /** What every gateway says of the chain, and of its own usage. */
    volatile ChainReport chain;

    volatile List<Usage> usage = List.of();

    private final Map<String, Gateway> gateways = new ConcurrentHashMap<>();
    private final Map<String, List<JobView>> staged = new ConcurrentHashMap<>();
    private volatile Administration administration;
    private Dashboard dashboard;

    SimulatedCluster(Rehearsal.Shape shape) throws IOException {
        this(shape, "127.0.0.1");
    }

    SimulatedCluster(Rehearsal.Shape shape, String host) throws IOException {
        world = new Rehearsal(shape);
        serve(host, 0);
    }

    private void serve(String host, int port) throws IOException {
        model = new ClusterModel(SERVER, List::of, world::now);
        administration = new Administration(model, new NodeRuntime(SERVER, Timing.DEFAULT).admin());
        run(1);
        dashboard = new Dashboard(
                new HttpSettings(
                        new InetSocketAddress(host, port), TOKEN, Optional.of(READ_TOKEN), Set.of(Browser.ELSEWHERE)),
                this);
    }

    /** Kills the gateway that serves the page, and starts it again with nothing but its disk. */
    void restartServer() throws IOException {
        URI address = address();
        dashboard.close();
        world.crash(SERVER, 100);
        gateways.remove(SERVER);
        serve(address.getHost(), address.getPort());
    }

    /** Adds a WindowPoSt that has just ended at the serving gateway: it failed if any of its sectors is faulty. */
    String endPost(long miner, List<Long> sectors, List<Long> faulty) {
        List<JobView> all = staged.computeIfAbsent(SERVER, _ -> new CopyOnWriteArrayList<>());
        world.advance(1);
        var spec = new JobSpec(
                "post-" + (char) ('a' + all.size()),
                Plan.WINDOW,
                WorkClass.WINDOW,
                "",
                1,
                new Rank(false, 0),
                miner,
                world.now());
        JobResult result = faulty.isEmpty()
                ? new JobResult(spec.id(), JobResult.Outcome.COMPLETED, new byte[0], "", null, Timings.NONE)
                : new JobResult(
                        spec.id(),
                        JobResult.Outcome.FAILED,
                        new byte[0],
                        "a vanilla proof does not hold",
                        new Diagnosis(Diagnosis.Cause.FAULTY_SECTORS, faulty),
                        Timings.NONE);
        all.add(JobView.of(info(spec, spec.id(), sectors), AttemptHistory.NONE).ended(result));
        return spec.id();
    }

    URI address() {
        return dashboard.address();
    }

    void run(int seconds) {
        for (int i = 0; i < seconds; i++) {
            world.advance(1000);
            world.statuses().forEach(this::report);
            model.sample();
        }
    }

    private void report(String name, List<Status> all) {
        var statuses = NodeReport.Statuses.of(all);
        Gateway gateway = statuses.gateways().isEmpty() ? null : gateways.computeIfAbsent(name, Gateway::new);
        model.accept(
                new NodeReport(
                        name,
                        name,
                        world.now(),
                        world.now(),
                        life,
                        MEMORY,
                        null,
                        List.of(),
                        all.stream().map(SimulatedCluster::actor).toList(),
                        statuses,
                        Set.of(),
                        List.of(),
                        gateway == null ? null : gateway.index.refresh(statuses.gateways(), world.now()),
                        gateway == null ? null : health(name)),
                new Answers(gateway == null ? null : gateway.index));
    }

    private GatewayHealth health(String gateway) {
        return new GatewayHealth(
                Stream.of(Plan.POREP, Plan.WINNING)
                        .map(circuit -> {
                            String obstacle = world.obstacle(gateway, circuit);
                            return new GatewayHealth.Circuit(
                                    circuit, obstacle.isEmpty(), life == Host.Life.STARTING, obstacle);
                        })
                        .toList(),
                List.of(),
                null,
                List.of(),
                chain);
    }

    private static NodeReport.Actor actor(Status status) {
        String path = "/user/site" + status.name().substring(status.name().indexOf('/'));
        return new NodeReport.Actor(path, status.name(), NodeReport.Actor.State.RUNNING, 0, 0, 0, 0, 0, 0, null);
    }

    @Override
    public ClusterModel model() {
        return model;
    }

    @Override
    public Administration administration() {
        return administration;
    }

    @Override
    public Host.Life life() {
        return life;
    }

    @Override
    public List<String> faults() {
        return faults;
    }

    @Override
    public Optional<JobIndex> jobs() {
        return Optional.of(gateways.get(SERVER).index);
    }

    @Override
    public String gatewayMetrics() {
        return gatewayMetrics;
    }

    @Override
    public void close() {
        dashboard.close();
    }

    /** A cancel does not reach the simulator, and so always comes too late. */
    private final class Answers implements Probe {
        private final JobIndex jobs;

        Answers(JobIndex jobs) {
            this.jobs = jobs;
        }

        @Override
        public CompletableFuture<Messages> messages(String path) {
            return CompletableFuture.completedFuture(new Messages(List.of()));
        }

        @Override
        public CompletableFuture<JobQuery.Page> search(JobQuery query) {
            return CompletableFuture.completedFuture(jobs.search(query));
        }

        @Override
        public CompletableFuture<Found> find(String job) {
            return CompletableFuture.completedFuture(new Found(jobs.find(job).orElse(null)));
        }

        @Override
        public CompletableFuture<Used> usage(String first, String last) {
            return CompletableFuture.completedFuture(new Used(usage.stream()
                    .filter(one -> one.day().compareTo(first) >= 0 && one.day().compareTo(last) <= 0)
                    .toList()));
        }

        @Override
        public CompletableFuture<ControlResult> cancel(String job) {
            return frozen
                    ? new CompletableFuture<>()
                    : CompletableFuture.completedFuture(ControlResult.done(SERVER, false));
        }

        @Override
        public CompletableFuture<ControlResult> dismiss(String job) {
            return CompletableFuture.completedFuture(ControlResult.done(SERVER, jobs.dismiss(job)));
        }

        @Override
        public CompletableFuture<ControlResult> restart(String child) {
            throw new UnsupportedOperationException();
        }

        @Override
        public CompletableFuture<ControlResult> route(String changes) {
            throw new UnsupportedOperationException();
        }

        @Override
        public CompletableFuture<NodeReport> report() {
            throw new UnsupportedOperationException();
        }
    }

    private final class Gateway {
        final JobIndex index;
        private final String name;
        private volatile List<JobView> latest;

        Gateway(String name) {
            this.name = name;
            this.index = new JobIndex(
                    name,
                    2,
                    this::changesSince,
                    id -> latest.stream()
                            .filter(job -> job.info().id().equals(id))
                            .findFirst());
        }

        private JobChanges changesSince(long mark) {
            latest = Stream.concat(
                            world.jobs(name).stream().map(SimulatedCluster::view),
                            staged.getOrDefault(name, List.of()).stream())
                    .toList();
            List<JobView> ended = latest.stream()
                    .filter(job -> job.result().isPresent())
                    .sorted(Comparator.comparingLong(JobRow::endOf))
                    .toList();
            return new JobChanges(
                    ended.size(),
                    ended.subList((int) mark, ended.size()),
                    ended.size(),
                    latest.stream().filter(job -> job.result().isEmpty()).toList());
        }
    }

    private static JobInfo info(JobSpec spec, String requestId, List<Long> sectors) {
        ProofKind kind = CircuitId.parse(spec.circuit()).kind();
        return new JobInfo(
                spec.id(),
                requestId,
                spec.id(),
                kind,
                spec.circuit(),
                spec.partitions(),
                spec.owner(),
                kind.isPost() ? 0 : sectors.getFirst(),
                Priority.NORMAL,
                true,
                false,
                0,
                spec.acceptedAt(),
                spec.acceptedAt(),
                kind.isPost() ? sectors : List.of());
    }

    private static JobView view(Rehearsal.Entry entry) {
        JobSpec spec = entry.spec();
        long sector = Long.parseLong(spec.id().replaceAll("\\D", ""));
        String kind = CircuitId.parse(spec.circuit()).kind().id();
        JobInfo info = info(spec, kind + "-" + spec.owner() + "-" + sector, List.of(sector));
        var timings = new Timings(0, 0, 0, 0, 0, 0, entry.endedAt() - spec.acceptedAt());
        Optional<JobResult> result = entry.endedAt() < 0
                ? Optional.empty()
                : Optional.of(new JobResult(spec.id(), JobResult.Outcome.COMPLETED, new byte[0], "", null, timings));
        JobView.State unfinished = entry.history().attempts().isEmpty() ? JobView.State.QUEUED : JobView.State.RUNNING;
        return new JobView(
                info,
                result.isPresent() ? JobView.State.ENDED : unfinished,
                entry.history().proofs(),
                entry.history().attempts(),
                Map.of(),
                result);
    }
}
