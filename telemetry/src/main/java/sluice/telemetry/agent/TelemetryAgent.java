package sluice.telemetry.agent;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.javadsl.ActorContext;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.actor.typed.receptionist.Receptionist;
import org.apache.pekko.actor.typed.receptionist.ServiceKey;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sluice.actors.NodeRuntime;
import sluice.actors.vitals.Reading;
import sluice.actors.vitals.Receipt;
import sluice.actors.vitals.Vitals;
import sluice.actors.wire.ServiceKeys;
import sluice.telemetry.jobs.JobIndex;
import sluice.telemetry.jobs.JobSource;
import sluice.telemetry.model.ClusterModel;
import sluice.telemetry.report.Host;
import sluice.telemetry.report.NodeReport;
import sluice.telemetry.report.Probe;

/**
 * A process's reporter. Each second it sends a {@link NodeReport} to every dashboard of the cluster, and it answers their
 * questions. Nodes push, so a dashboard never waits for one; and they do so whether or not a page is open, so opening
 * one costs them nothing. Make it before the site's actors are spawned.
 */
public final class TelemetryAgent implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(TelemetryAgent.class);
    private static final ServiceKey<Inquiry> DASHBOARDS = ServiceKeys.of("sluice-dashboard");

    private record Seat(ActorSystem<?> system, ActorRef<Inquiry> self) {}

    private final String name;

    private final Host host;
    private final String process = UUID.randomUUID().toString();
    private final ActorCensus census = new ActorCensus();
    private final StatusPoll parties = new StatusPoll();
    private final Probe probe;
    private final ScheduledExecutorService pulse = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().daemon().name("sluice-inspector").factory());
    private volatile List<ActorRef<Inquiry>> audience = List.of();
    private volatile @Nullable Seat seat;
    private volatile @Nullable JobIndex desk;
    private volatile @Nullable ClusterModel model;

    public TelemetryAgent(String name, NodeRuntime runtime, Host host) {
        this.name = name;

        this.host = host;
        this.probe = new LocalProbe(name, host, () -> Optional.ofNullable(desk), this::latestMessages);
        runtime.host("inspector", Behaviors.setup(this::actor));
        var _ = pulse.scheduleAtFixedRate(this::report, 1, 1, TimeUnit.SECONDS);
    }

    /** For a process with the gateway role. */
    public void follow(JobSource jobs) {
        desk = new JobIndex(name, jobs);
    }

    public Optional<JobIndex> jobs() {
        return Optional.ofNullable(desk);
    }

    /** From now on every node reports to this one. */
    public ClusterModel watch() {
        var cluster = new ClusterModel(name, host::members, System::currentTimeMillis);
        model = cluster;
        enlist();
        return cluster;
    }

    /** Reports now, ahead of its time. A process calls this when it begins to stop, so that it is not taken for lost. */
    public synchronized void report() {
        try {
            Seat current = seat;
            ClusterModel own = model;
            if (current == null || (own == null && audience.isEmpty())) {
                return;
            }
            NodeReport report = compose(current.system);
            audience.forEach(other -> other.tell(new Inquiry.Reported(report, current.self)));
            if (own != null) {
                own.accept(report, probe);
                own.sample();
            }
        } catch (RuntimeException e) {
            LOG.warn("{} could not report to the dashboard", name, e);
        }
    }

    @Override
    public void close() {
        pulse.shutdownNow();
    }

    private NodeReport compose(ActorSystem<?> system) {
        List<Reading> actors = Vitals.of(system).read();
        NodeReport.Parties statuses = parties.poll(system, actors);
        long now = System.currentTimeMillis();
        JobIndex jobs = desk;
        return new NodeReport(
                name,
                process,
                now,
                host.life(),
                NodeReport.Memory.ofThisProcess(),
                host.certificateExpiry().map(Instant::toEpochMilli).orElse(null),
                host.children(),
                census.update(actors, TimeUnit.NANOSECONDS.toMillis(System.nanoTime())),
                statuses,
                jobs == null ? null : jobs.refresh(statuses.gateways(), now));
    }

    private List<Receipt> latestMessages(String path) {
        Seat current = seat;
        return current == null ? List.of() : Vitals.of(current.system).latestMessages(path);
    }

    private void enlist() {
        Seat current = seat;
        if (current != null && model != null) {
            current.system.receptionist().tell(Receptionist.register(DASHBOARDS, current.self));
        }
    }

    private Behavior<Inquiry> actor(ActorContext<Inquiry> context) {
        ActorSystem<?> system = context.getSystem();
        ActorRef<Inquiry> self = context.getSelf();
        seat = new Seat(system, self);
        enlist();
        ActorRef<Receptionist.Listing> listener = context.messageAdapter(
                Receptionist.Listing.class,
                listing -> new Inquiry.Audience(listing.getServiceInstances(DASHBOARDS).stream()
                        .filter(other -> !other.equals(self))
                        .toList()));
        system.receptionist().tell(Receptionist.subscribe(DASHBOARDS, listener));
        return Behaviors.receiveMessage(inquiry -> {
            receive(inquiry, system);
            return Behaviors.same();
        });
    }

    private void receive(Inquiry inquiry, ActorSystem<?> system) {
        switch (inquiry) {
            case Inquiry.Audience(var inspectors) -> audience = inspectors;
            case Inquiry.Reported(var report, var from) ->
                Optional.ofNullable(model).ifPresent(own -> own.accept(report, new RemoteProbe(from, system)));
            case Inquiry.Recall(var path, var replyTo) -> reply(probe.messages(path), replyTo);
            case Inquiry.Search(var query, var replyTo) -> reply(probe.search(query), replyTo);
            case Inquiry.Find(var job, var replyTo) -> reply(probe.find(job), replyTo);
            case Inquiry.Cancel(var job, var replyTo) -> reply(probe.cancel(job), replyTo);
            case Inquiry.Restart(var child, var replyTo) -> reply(probe.restart(child), replyTo);
        }
    }

    private static <T> void reply(CompletableFuture<T> answer, ActorRef<T> replyTo) {
        var _ = answer.thenAccept(replyTo::tell);
    }
}
