package sluice.actors;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.ActorRefResolver;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.javadsl.ActorContext;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.jspecify.annotations.Nullable;
import sluice.actors.bulk.Buffers;
import sluice.actors.bulk.BulkTransfer;
import sluice.actors.host.ActorHost;
import sluice.actors.host.Asks;
import sluice.actors.host.HostedActor;
import sluice.actors.host.Link;
import sluice.actors.host.Threads;
import sluice.actors.model.Role;
import sluice.actors.model.Timing;
import sluice.actors.protocol.Message;
import sluice.actors.vitals.Vitals;

/**
 * The actors of one process, and the buffers that they share. Make the workers and the gateway first, since each adds
 * its host, and then spawn {@link #behavior} or {@link #standalone}. That may be done again in a new actor system once
 * the old one has ended.
 */
public final class NodeRuntime implements AutoCloseable {
    /** The actor that sends and receives bulk data. Give {@code /user/site/courier} the large-message lane. */
    private static final String COURIER = "courier";

    /** It fits a frame of the large-message lane, which is 2 MiB. */
    public static final int CHUNK_BYTES = 1 << 20;

    /** Leaving a cluster and joining it again takes seconds. */
    private static final Duration LONGEST_GAP = Duration.ofMinutes(1);

    private final String name;
    private final Timing timing;
    private final Link link;
    private final String process;
    private final Buffers buffers;
    private final List<ActorHost<?>> hosts = new CopyOnWriteArrayList<>();
    private final Map<String, Behavior<?>> guests = new ConcurrentHashMap<>();
    private final AdminClient admin = new AdminClient();
    private final BulkTransfer bulk;
    private volatile @Nullable ActorSystem<?> system;
    private volatile long lastRunningAt = System.nanoTime();

    /** The name must be unique in the cluster, and the same after a restart. */
    public NodeRuntime(String name, Timing timing) {
        this(name, timing, CHUNK_BYTES, Link.DIRECT);
    }

    public NodeRuntime(String name, Timing timing, int chunkBytes, Link link) {
        this(name, UUID.randomUUID().toString(), timing, chunkBytes, link);
    }

    /** @param process new for each start. A parent chooses its child's, so that it can {@link #announceStop} for it */
    public NodeRuntime(String name, String process, Timing timing, int chunkBytes, Link link) {
        this.process = process;
        this.buffers = new Buffers(process);
        this.name = name;
        this.timing = timing;
        this.link = link;
        this.bulk = new BulkTransfer(nameOf(COURIER), timing, buffers, chunkBytes);
    }

    /** The cluster-wide name of one of its actors. */
    public String nameOf(String actor) {
        return name + "/" + actor;
    }

    public String process() {
        return process;
    }

    public Timing timing() {
        return timing;
    }

    public Buffers buffers() {
        return buffers;
    }

    public BulkTransfer bulk() {
        return bulk;
    }

    public AdminClient admin() {
        return admin;
    }

    public void add(ActorHost<?> host) {
        hosts.add(host);
    }

    /** Adds an actor that is outside the protocol. It is spawned beside the others, in each actor system. */
    public void host(String actor, Behavior<?> guest) {
        guests.put(actor, guest);
    }

    /** Completes when all its workers have loaded, warmed and tested what they must. */
    public CompletableFuture<Void> ready() {
        return CompletableFuture.allOf(hosts.stream().map(ActorHost::ready).toArray(CompletableFuture<?>[]::new));
    }

    /** What only a new process would mend, a line each: none while all is well. */
    public List<String> health() {
        ActorSystem<?> current = system;
        if (current != null
                && !current.getWhenTerminated().toCompletableFuture().isDone()) {
            return Vitals.of(current).failing();
        }
        long gap = Threads.millisSince(lastRunningAt);
        return gap < LONGEST_GAP.toMillis() ? List.of() : List.of("no actor has run for " + gap / 1000 + " s");
    }

    /**
     * Tells every gateway that the end of a process was ordered, so that the jobs there are not suspected of killing it.
     * The future completes when that has been said once. It is repeated for 60 ticks, since a gateway may be cut off.
     */
    public CompletableFuture<Void> announceStop(String stopping) {
        ActorSystem<?> current = system;
        if (current == null || current.getWhenTerminated().toCompletableFuture().isDone()) {
            return CompletableFuture.completedFuture(null);
        }
        for (int ticks = 1; ticks <= 60; ticks++) {
            CompletableFuture.delayedExecutor(ticks * timing.tick(), TimeUnit.MILLISECONDS)
                    .execute(() -> {
                        var _ = tellGateways(current, new Message.Stopped(stopping));
                    });
        }
        return tellGateways(current, new Message.Stopped(stopping));
    }

    /** An actor whose children are its actors. {@code coordinator} is usually a singleton's proxy. */
    public Behavior<Void> behavior(ActorRef<Message> coordinator) {
        return Behaviors.setup(context -> spawnAll(context, coordinator));
    }

    /** The same, with a Coordinator of its own. */
    public Behavior<Void> standalone() {
        return Behaviors.setup(context -> spawnAll(
                context, context.spawn(Coordinator.create(nameOf("coordinator"), timing, link), "coordinator")));
    }

    /** Call this after its actors have stopped. */
    @Override
    public void close() {
        // Synthesis comes before the devices, whose slots it writes to.
        hosts.stream().sorted(Comparator.comparing(ActorHost::role)).forEach(ActorHost::close);
    }

    /** As with any message, nothing says whether it arrived. */
    private CompletableFuture<Void> tellGateways(ActorSystem<?> current, Message message) {
        return Asks.find(current, Role.GATEWAY, Duration.ofMillis(timing.silence()))
                .thenAccept(listing -> listing.getAllServiceInstances(HostedActor.key(Role.GATEWAY))
                        .forEach(gateway -> link.deliver(gateway, message)))
                .exceptionally(_ -> null);
    }

    private Behavior<Void> spawnAll(ActorContext<Void> context, ActorRef<Message> coordinator) {
        ActorRef<Message> bulkActor = spawn(context, bulk, coordinator);
        buffers.servedAt(ActorRefResolver.get(context.getSystem()).toSerializationFormat(bulkActor));
        hosts.forEach(host -> spawn(context, host, coordinator));
        guests.forEach((actor, guest) -> context.spawn(guest, actor));
        system = context.getSystem();
        var _ = context.getSystem().getWhenTerminated().thenRun(() -> lastRunningAt = System.nanoTime());
        admin.use(context.getSystem());
        return Behaviors.empty();
    }

    private ActorRef<Message> spawn(ActorContext<Void> context, ActorHost<?> host, ActorRef<Message> coordinator) {
        return context.spawn(
                HostedActor.create(host, process, timing, coordinator, link),
                host.name().substring(name.length() + 1));
    }
}
