package sluice.telemetry.agent;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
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
import sluice.actors.host.Threads;
import sluice.actors.protocol.ControlResult;
import sluice.actors.vitals.Reading;
import sluice.actors.vitals.Supervision;
import sluice.actors.vitals.Vitals;
import sluice.actors.wire.ServiceKeys;
import sluice.gateway.ProvingService;
import sluice.gateway.upstream.Router;
import sluice.telemetry.Telemetry;
import sluice.telemetry.admin.Administration;
import sluice.telemetry.jobs.JobIndex;
import sluice.telemetry.jobs.JobQuery;
import sluice.telemetry.model.ClusterModel;
import sluice.telemetry.report.Host;
import sluice.telemetry.report.NodeReport;
import sluice.telemetry.report.Probe;

/**
 * A process's reporter. Each second it sends a {@link NodeReport} to the nodes that watch the cluster, and to its own
 * supervisor, and it answers their questions. Nodes push, so a page never waits for one, and opening a page costs them
 * nothing. Make it before the runtime's actors are spawned.
 *
 * <p>Its actor holds no state but the Receptionist's listings, so on an exception it is restarted and asks for them
 * again. Reports are made on a thread of their own, and so go on while any actor is stuck.
 */
public final class TelemetryAgent implements Telemetry, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(TelemetryAgent.class);
    private static final ServiceKey<Inquiry> WATCHERS = ServiceKeys.of("sluice-watchers");

    private record Seat(ActorSystem<?> system, ActorRef<Inquiry> self) {}

    private final String name;
    private final NodeRuntime runtime;
    private final Host host;
    private final ClusterModel model;
    private final Administration administration;
    private final String process = UUID.randomUUID().toString();
    private final ActorCensus census = new ActorCensus();
    private final StatusPoll poll = new StatusPoll();
    private final Probe probe = new LocalProbe();
    private final Map<String, Set<ActorRef<Inquiry>>> audience = new ConcurrentHashMap<>();
    private final ScheduledExecutorService pulse = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().daemon().name("sluice-telemetry").factory());

    private long sequence;
    private volatile long reportedAt = Threads.steadyMillis();
    private volatile boolean watching;
    private volatile @Nullable Seat seat;
    private volatile Optional<GatewayWatch> gateway = Optional.empty();

    public TelemetryAgent(String name, NodeRuntime runtime, Host host) {
        this.name = name;
        this.runtime = runtime;
        this.host = host;
        this.model = new ClusterModel(name, host::members, System::currentTimeMillis);
        this.administration = new Administration(model, runtime.admin());
        runtime.host("inspector", Supervision.restarting(Behaviors.setup(this::actor)));
        // An Error ends the pulse, which faults() then tells.
        var _ = pulse.scheduleAtFixedRate(this::report, 1, 1, TimeUnit.SECONDS);
    }

    /** For a process with the gateway role, which always watches the cluster. */
    public void follow(ProvingService service, int checkThreads, Optional<Router> router) {
        gateway = Optional.of(new GatewayWatch(name, service, checkThreads, router));
        watch();
    }

    /** From now on every node reports to this one. Until then its model holds only itself and its devices. */
    public void watch() {
        watching = true;
        enlist();
        report();
    }

    /** Reports now, ahead of its time. A process calls this when it begins to stop, so that it is not taken for lost. */
    public synchronized void report() {
        try {
            NodeReport report = compose();
            model.accept(report, probe);
            Seat current = seat;
            if (current != null) {
                audience.values().stream()
                        .flatMap(Set::stream)
                        .distinct()
                        .filter(other -> !other.equals(current.self))
                        .forEach(other -> other.tell(new Inquiry.Reported(report, current.self)));
            }
        } catch (RuntimeException e) {
            LOG.error("{} could not make its report", name, e);
        }
        try {
            model.sample();
            reportedAt = Threads.steadyMillis();
        } catch (RuntimeException e) {
            LOG.error("{} could not bring its model of the cluster up to date", name, e);
        }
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
        return host.life();
    }

    @Override
    public List<String> faults() {
        List<String> faults = new ArrayList<>(runtime.health());
        Seat current = seat;
        if (current != null) {
            faults.addAll(ActorCensus.hopeless(Vitals.of(current.system).read()));
        }
        if (Threads.steadyMillis() - reportedAt > ActorCensus.HOPELESS_MILLIS) {
            faults.add("its telemetry has stopped");
        }
        return faults;
    }

    @Override
    public Optional<JobIndex> jobs() {
        return gateway.map(GatewayWatch::jobs);
    }

    @Override
    public String gatewayMetrics() {
        return gateway.map(GatewayWatch::metrics).orElse("");
    }

    @Override
    public void close() {
        pulse.shutdownNow();
    }

    private synchronized NodeReport compose() {
        Seat current = seat;
        List<Reading> actors =
                current == null ? List.of() : Vitals.of(current.system).read();
        StatusPoll.Result polled = current == null
                        || current.system
                                .getWhenTerminated()
                                .toCompletableFuture()
                                .isDone()
                ? StatusPoll.Result.NONE
                : poll.poll(current.system, actors);
        long now = System.currentTimeMillis();
        Host.Life life = host.life();
        return new NodeReport(
                name,
                process,
                ++sequence,
                now,
                life,
                NodeReport.Memory.ofThisProcess(),
                host.certificateExpiry().map(Instant::toEpochMilli).orElse(null),
                host.children(),
                census.update(actors, Threads.steadyMillis()),
                polled.statuses(),
                polled.stale(),
                faults(),
                jobs().map(jobs -> jobs.refresh(polled.statuses().gateways(), now))
                        .orElse(null),
                gateway.map(own -> own.health(life, host, Threads.steadyMillis()))
                        .orElse(null));
    }

    private void enlist() {
        Seat current = seat;
        if (current != null && watching) {
            current.system.receptionist().tell(Receptionist.register(WATCHERS, current.self));
        }
    }

    private static ServiceKey<Inquiry> keyOf(String node) {
        return ServiceKeys.of("sluice-supervisor-" + node);
    }

    private Behavior<Inquiry> actor(ActorContext<Inquiry> context) {
        ActorSystem<?> system = context.getSystem();
        seat = new Seat(system, context.getSelf());
        enlist();
        String parent = Host.parentOf(name);
        List<ServiceKey<Inquiry>> keys = parent.isEmpty() ? List.of(WATCHERS) : List.of(WATCHERS, keyOf(parent));
        if (parent.isEmpty()) {
            system.receptionist().tell(Receptionist.register(keyOf(name), context.getSelf()));
        }
        ActorRef<Receptionist.Listing> listener = context.messageAdapter(Receptionist.Listing.class, listing -> {
            ServiceKey<Inquiry> key = ServiceKeys.of(listing.getKey().id());
            return new Inquiry.Audience(key.id(), listing.getServiceInstances(key));
        });
        keys.forEach(key -> system.receptionist().tell(Receptionist.subscribe(key, listener)));
        return Behaviors.receiveMessage(inquiry -> {
            receive(inquiry, system);
            return Behaviors.same();
        });
    }

    private void receive(Inquiry inquiry, ActorSystem<?> system) {
        switch (inquiry) {
            case Inquiry.Audience(var key, var agents) -> audience.put(key, agents);
            case Inquiry.Reported(var report, var from) -> model.accept(report, new RemoteProbe(from, system));
            case Inquiry.ReportNow(var replyTo) -> reply(probe.report(), replyTo);
            case Inquiry.Recall(var path, var replyTo) -> reply(probe.messages(path), replyTo);
            case Inquiry.Search(var query, var replyTo) -> reply(probe.search(query), replyTo);
            case Inquiry.Find(var job, var replyTo) -> reply(probe.find(job), replyTo);
            case Inquiry.ReadUsage(var first, var last, var replyTo) -> reply(probe.usage(first, last), replyTo);
            case Inquiry.Cancel(var job, var replyTo) -> reply(probe.cancel(job), replyTo);
            case Inquiry.Dismiss(var job, var replyTo) -> reply(probe.dismiss(job), replyTo);
            case Inquiry.Reroute(var changes, var replyTo) -> reply(probe.route(changes), replyTo);
            case Inquiry.Restart(var child, var replyTo) -> reply(probe.restart(child), replyTo);
        }
    }

    /** The probe has logged a failure, and the asker's wait for an answer runs out. */
    private static <T> void reply(CompletableFuture<T> answer, ActorRef<T> replyTo) {
        var _ = answer.thenAccept(replyTo::tell);
    }

    /** Each answer is made on a thread of its own, off any actor, and has the deadline that another node would give it. */
    private final class LocalProbe implements Probe {
        @Override
        public CompletableFuture<NodeReport> report() {
            return aside(TelemetryAgent.this::compose);
        }

        @Override
        public CompletableFuture<Messages> messages(String path) {
            Seat current = seat;
            return aside(() -> new Messages(
                    current == null ? List.of() : Vitals.of(current.system).latestMessages(path)));
        }

        @Override
        public CompletableFuture<JobQuery.Page> search(JobQuery query) {
            return aside(() -> jobs().map(jobs -> jobs.search(query)).orElse(JobQuery.Page.EMPTY));
        }

        @Override
        public CompletableFuture<Found> find(String job) {
            return aside(() -> new Found(jobs().flatMap(jobs -> jobs.find(job)).orElse(null)));
        }

        @Override
        public CompletableFuture<Used> usage(String first, String last) {
            return aside(
                    () -> new Used(gateway.map(own -> own.usage(first, last)).orElse(List.of())));
        }

        @Override
        public CompletableFuture<ControlResult> cancel(String job) {
            return aside(() ->
                    ControlResult.done(name, gateway.map(own -> own.cancel(job)).orElse(false)));
        }

        @Override
        public CompletableFuture<ControlResult> dismiss(String job) {
            return aside(() -> ControlResult.done(
                    name, jobs().map(jobs -> jobs.dismiss(job)).orElse(false)));
        }

        @Override
        public CompletableFuture<ControlResult> restart(String child) {
            return aside(() -> {
                if (!host.restart(child)) {
                    return ControlResult.refused(child, child + " is already being started again");
                }
                // Told before the child can say that it is out of the cluster, which would be an alarm.
                TelemetryAgent.this.report();
                return ControlResult.done(child, true);
            });
        }

        @Override
        public CompletableFuture<ControlResult> route(String changes) {
            return aside(() -> gateway.flatMap(own -> own.route(name, changes))
                    .orElseGet(() -> ControlResult.refused(name, name + " has no upstream")));
        }

        private <T> CompletableFuture<T> aside(Supplier<T> work) {
            return CompletableFuture.supplyAsync(work, Thread::startVirtualThread)
                    .orTimeout(RemoteProbe.ORDERING.toMillis(), TimeUnit.MILLISECONDS)
                    .whenComplete((_, failure) -> {
                        if (failure != null) {
                            LOG.error("{} could not answer a question or carry out an order", name, failure);
                        }
                    });
        }
    }
}
