package sluice.actors;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.ActorRefResolver;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.javadsl.ActorContext;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import sluice.actors.bulk.Buffers;
import sluice.actors.bulk.BulkTransfer;
import sluice.actors.host.ActorHost;
import sluice.actors.host.HostedActor;
import sluice.actors.host.Link;
import sluice.actors.model.Timing;
import sluice.actors.protocol.Message;

/**
 * The parties of one process, and the buffers that they share. Make the workers and the dispatcher first, since each
 * adds itself, and then spawn {@link #behavior} or {@link #standalone}. That may be done again in a new actor system
 * once the old one has ended.
 */
public final class NodeRuntime implements AutoCloseable {
    /** The actor that sends and receives bulk data. Give {@code /user/SITE/courier} the large-message lane. */
    private static final String COURIER = "courier";

    /** It fits a frame of the large-message lane, which is 2 MiB. */
    public static final int CHUNK_BYTES = 1 << 20;

    private final String name;
    private final Timing timing;
    private final Link link;
    private final String process = UUID.randomUUID().toString();
    private final Buffers buffers = new Buffers(process);
    private final List<ActorHost> stations = new CopyOnWriteArrayList<>();
    private final Map<String, Behavior<?>> guests = new ConcurrentHashMap<>();
    private final AdminClient admin = new AdminClient();
    private final BulkTransfer courier;

    /** The name must be unique in the cluster, and the same after a restart. */
    public NodeRuntime(String name, Timing timing) {
        this(name, timing, CHUNK_BYTES, Link.DIRECT);
    }

    public NodeRuntime(String name, Timing timing, int chunkBytes, Link link) {
        this.name = name;
        this.timing = timing;
        this.link = link;
        this.courier = new BulkTransfer(nameOf(COURIER), timing, buffers, chunkBytes);
    }

    /** The cluster-wide name of one of its parties. */
    public String nameOf(String party) {
        return name + "/" + party;
    }

    public Timing timing() {
        return timing;
    }

    public Buffers buffers() {
        return buffers;
    }

    public BulkTransfer courier() {
        return courier;
    }

    public AdminClient admin() {
        return admin;
    }

    public void add(ActorHost station) {
        stations.add(station);
    }

    /** Adds an actor that is no party. It is spawned beside them, in each actor system. */
    public void host(String actor, Behavior<?> guest) {
        guests.put(actor, guest);
    }

    /** Completes when all its workers have loaded, warmed and tested what they must. */
    public CompletableFuture<Void> ready() {
        return CompletableFuture.allOf(stations.stream().map(ActorHost::ready).toArray(CompletableFuture<?>[]::new));
    }

    /** An actor whose children are the parties. {@code coordinator} is usually a singleton's proxy. */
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
        stations.stream().sorted(Comparator.comparing(ActorHost::role)).forEach(ActorHost::close);
    }

    private Behavior<Void> spawnAll(ActorContext<Void> context, ActorRef<Message> coordinator) {
        ActorRef<Message> courierActor = spawn(context, courier, coordinator);
        buffers.servedAt(ActorRefResolver.get(context.getSystem()).toSerializationFormat(courierActor));
        stations.forEach(station -> spawn(context, station, coordinator));
        guests.forEach((actor, guest) -> context.spawn(guest, actor));
        admin.use(context.getSystem());
        return Behaviors.empty();
    }

    private ActorRef<Message> spawn(ActorContext<Void> context, ActorHost station, ActorRef<Message> coordinator) {
        return context.spawn(
                HostedActor.create(station, process, timing, coordinator, link),
                station.name().substring(name.length() + 1));
    }
}
