package sluice.dashboard;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import sluice.actors.NodeRuntime;
import sluice.actors.model.JobSpec;
import sluice.actors.model.Timing;
import sluice.actors.protocol.Status;
import sluice.cluster.NodeInfo;
import sluice.simulator.Rehearsal;
import sluice.telemetry.agent.LocalProbe;
import sluice.telemetry.jobs.Job;
import sluice.telemetry.jobs.JobIndex;
import sluice.telemetry.jobs.JobSource;
import sluice.telemetry.model.ClusterModel;
import sluice.telemetry.report.Host;
import sluice.telemetry.report.NodeReport;

/** A real dashboard, fed by the simulator's scheduler, ledgers and job books. Virtual time moves only when told to. */
final class SimulatedCluster implements Host, AutoCloseable {
    static final String TOKEN = "open-sesame";
    static final String SERVER = "gateway0";

    private static final NodeReport.Memory MEMORY = new NodeReport.Memory(4242, 3L << 30, 2L << 30);

    final Rehearsal world;
    final ClusterModel model;

    private final Map<String, JobIndex> desks = new ConcurrentHashMap<>();
    private final Dashboard dashboard;

    SimulatedCluster(Rehearsal.Shape shape) throws IOException {
        this(shape, "127.0.0.1");
    }

    SimulatedCluster(Rehearsal.Shape shape, String host) throws IOException {
        world = new Rehearsal(shape);
        model = new ClusterModel(SERVER, List::of, world::now);
        run(1);
        dashboard = new Dashboard(
                new HttpSettings(new InetSocketAddress(host, 0), TOKEN, Set.of("sluice.example")),
                model,
                this,
                Optional.of(desks.get(SERVER)),
                new NodeRuntime(SERVER, Timing.DEFAULT).admin());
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

    private void report(String name, List<Status> statuses) {
        var parties = NodeReport.Parties.of(statuses);
        Optional<JobIndex> desk = parties.gateways().stream()
                .findAny()
                .map(_ -> desks.computeIfAbsent(name, _ -> new JobIndex(name, new Jobs(world, name))));
        model.accept(
                new NodeReport(
                        name,
                        name,
                        world.now(),
                        Life.READY,
                        MEMORY,
                        null,
                        List.of(),
                        statuses.stream().map(SimulatedCluster::actor).toList(),
                        parties,
                        desk.map(jobs -> jobs.refresh(parties.gateways(), world.now()))
                                .orElse(null)),
                new LocalProbe(name, this, () -> desk, _ -> List.of()));
    }

    private static NodeReport.Actor actor(Status party) {
        String path = "/user/site" + party.name().substring(party.name().indexOf('/'));
        return new NodeReport.Actor(path, party.name(), NodeReport.Actor.State.RUNNING, 0, 0, 0, 0, 0, 0, null);
    }

    @Override
    public Life life() {
        return Life.READY;
    }

    @Override
    public Optional<Instant> certificateExpiry() {
        return Optional.empty();
    }

    @Override
    public List<NodeInfo> members() {
        return List.of();
    }

    @Override
    public List<Child> children() {
        return List.of();
    }

    @Override
    public boolean restart(String child) {
        return false;
    }

    @Override
    public void close() {
        dashboard.close();
    }

    private static final class Jobs implements JobSource {
        private final Rehearsal world;
        private final String gateway;
        private volatile List<Job> latest = List.of();

        Jobs(Rehearsal world, String gateway) {
            this.world = world;
            this.gateway = gateway;
        }

        @Override
        public Changes changesSince(long mark) {
            latest = world.jobs(gateway).stream().map(Jobs::describe).toList();
            List<Job> ended = latest.stream()
                    .filter(job -> job.state().ended())
                    .sorted(Comparator.comparingLong(Job::endedAt))
                    .toList();
            return new Changes(
                    ended.size(),
                    ended.subList((int) mark, ended.size()),
                    ended.size(),
                    latest.stream().filter(job -> !job.state().ended()).toList());
        }

        @Override
        public Optional<Job> find(String id) {
            return latest.stream().filter(job -> job.id().equals(id)).findFirst();
        }

        @Override
        public void cancel(String id) {
            throw new UnsupportedOperationException();
        }

        @Override
        public int checkThreads() {
            return 2;
        }

        @Override
        public String metrics() {
            return "";
        }

        private static Job describe(Rehearsal.Entry entry) {
            JobSpec spec = entry.spec();
            long sector = Long.parseLong(spec.id().replaceAll("\\D", ""));
            Job.State unfinished = entry.history().attempts().isEmpty() ? Job.State.QUEUED : Job.State.RUNNING;
            return new Job(
                    spec.id(),
                    "porep-" + spec.owner() + "-" + sector,
                    spec.id(),
                    Job.Kind.POREP,
                    spec.circuit(),
                    spec.partitions(),
                    spec.owner(),
                    sector,
                    spec.rank().priority(),
                    spec.rank().yields(),
                    spec.acceptedAt(),
                    entry.endedAt() < 0 ? unfinished : Job.State.COMPLETED,
                    Math.max(0, entry.endedAt() - spec.acceptedAt()),
                    "",
                    null,
                    entry.history().proofs(),
                    entry.history().attempts(),
                    Map.of());
        }
    }
}
