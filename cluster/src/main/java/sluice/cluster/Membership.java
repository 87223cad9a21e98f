package sluice.cluster;

import com.typesafe.config.Config;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.apache.pekko.Done;
import org.apache.pekko.actor.ActorRef;
import org.apache.pekko.actor.ActorSelection;
import org.apache.pekko.actor.CoordinatedShutdown;
import org.apache.pekko.actor.PoisonPill;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.Terminated;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.cluster.Cluster;
import org.apache.pekko.cluster.typed.ClusterSingleton;
import org.apache.pekko.cluster.typed.ClusterSingletonSettings;
import org.apache.pekko.cluster.typed.SingletonActor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sluice.actors.Coordinator;
import sluice.actors.NodeRuntime;
import sluice.actors.host.Link;
import sluice.groth16.SluiceException;

/**
 * Keeps a node in its cluster for as long as it is open. Pekko never takes back a member that was downed, so each time
 * that happens a new actor system is started at the same address. The node's jobs and loaded parameters outlive them
 * all, and its actors work among themselves while there is no cluster. Any thread may call this.
 */
public final class Membership implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Membership.class);
    private static final Duration RETRY = Duration.ofSeconds(1);
    private static final Duration TIME_TO_END = Duration.ofSeconds(5);

    private final NodeRuntime runtime;
    private final Release release;
    private final Config overrides;
    private final MemberSettings settings;
    private final BootstrapPolicy policy;
    private final CompletableFuture<Void> joined = new CompletableFuture<>();
    private final CompletableFuture<Void> closing = new CompletableFuture<>();
    private final Thread keeper;
    private volatile ActorSystem<BootstrapPolicy> system;
    private volatile List<NodeInfo> members = List.of();
    private volatile Standing standing = Standing.OUTSIDE;

    /**
     * Returns once it is listening. It joins nothing until it is {@linkplain #start started}.
     *
     * @param overrides Pekko's settings, where the operator has changed any
     */
    public Membership(NodeRuntime runtime, MemberSettings wanted, Release release, Config overrides) {
        this.release = release;
        this.runtime = runtime;
        this.overrides = overrides;
        this.system = listen(wanted);
        this.settings = wanted.at(NodeAddress.of(system.address()));
        this.policy = new BootstrapPolicy(settings, runtime.timing(), release.protocol());
        if (wanted.credentials().filter(own -> own.authorities.size() > 1).isPresent()) {
            LOG.warn("this node trusts two authorities: the old keys work until every node has its file of step 3");
        }
        this.keeper = Thread.ofPlatform().daemon().name("sluice-membership").unstarted(this::keep);
    }

    /** All of the runtime's actors must have been added. */
    public Membership start() {
        keeper.start();
        return this;
    }

    public NodeRuntime runtime() {
        return runtime;
    }

    /** With the port that it was given. */
    public MemberSettings settings() {
        return settings;
    }

    /** Completes when it is first inside a cluster, and fails if the cluster's version is incompatible. */
    public CompletableFuture<Void> joined() {
        return joined.thenApplyAsync(Function.identity());
    }

    public Standing standing() {
        return standing;
    }

    /** In order of address, itself included. Empty while it is in no cluster. */
    public List<NodeInfo> members() {
        return members;
    }

    /** For a node whose process is known to have ended: the cluster need not wait to find that out. */
    public void declareDead(String name) {
        members.stream()
                .filter(node -> node.name().equals(name))
                .forEach(node -> Cluster.get(system).down(node.address().toPekko()));
    }

    /** The present one, for tests. */
    ActorSystem<?> system() {
        return system;
    }

    /** Leaves in good order, handing the Coordinator over if it is here. */
    @Override
    public void close() {
        closing.complete(null);
        try {
            keeper.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void keep() {
        do {
            policy.restart();
            system.tell(policy);
            CompletableFuture<?> ended = system.getWhenTerminated()
                    .toCompletableFuture()
                    .exceptionally(failure -> {
                        LOG.error("the actor system of {} ended badly", settings.name(), failure);
                        return Done.done();
                    });
            CompletableFuture.anyOf(ended, closing).join();
            system.terminate();
            ended.join();
            members = List.of();
            standing = standing == Standing.INSIDE ? Standing.OUTSIDE : standing;
        } while (restart());
    }

    /** False once it has been closed. */
    private boolean restart() {
        while (!closing.isDone()) {
            LOG.warn("{} is out of the cluster, and will join it again", settings.name());
            try {
                system = listen(settings);
                return true;
            } catch (SluiceException e) {
                LOG.error("{}", e.getMessage());
                closing.copy()
                        .completeOnTimeout(null, RETRY.toMillis(), TimeUnit.MILLISECONDS)
                        .join();
            }
        }
        return false;
    }

    /** The actors wait for the policy, which cannot be made until the port is known. */
    private ActorSystem<BootstrapPolicy> listen(MemberSettings member) {
        try {
            ActorSystem<BootstrapPolicy> fresh = ActorSystem.create(
                    Behaviors.receiveMessage(this::actors),
                    NodeAddress.SYSTEM,
                    PekkoSettings.of(member, release, runtime.timing(), overrides));
            boundItsEnd(fresh);
            return fresh;
        } catch (RuntimeException e) {
            Throwable cause = e;
            while (cause.getCause() != null) {
                cause = cause.getCause();
            }
            throw new SluiceException(
                    "cannot listen for other nodes on %s:%d: %s"
                            .formatted(member.bindHost(), member.address().port(), cause.getMessage()),
                    e);
        }
    }

    /** Pekko waits without limit for its transport to close, and now and then that never happens. */
    private static void boundItsEnd(ActorSystem<?> ending) {
        ActorSelection transport = ending.classicSystem().actorSelection("/system");
        CoordinatedShutdown.get(ending)
                .addTask(CoordinatedShutdown.PhaseBeforeActorSystemTerminate(), "bound-the-end", () -> {
                    CompletableFuture.delayedExecutor(TIME_TO_END.toMillis(), TimeUnit.MILLISECONDS)
                            .execute(() -> transport.tell(PoisonPill.getInstance(), ActorRef.noSender()));
                    return CompletableFuture.completedFuture(Done.done());
                });
    }

    private Behavior<BootstrapPolicy> actors(BootstrapPolicy current) {
        return Behaviors.setup(context -> {
            var coordinator = SingletonActor.of(
                            Coordinator.create(runtime.nameOf("coordinator"), runtime.timing(), Link.DIRECT),
                            "coordinator")
                    .withSettings(ClusterSingletonSettings.create(context.getSystem())
                            .withRole(NodeRole.COORDINATOR.toString()));
            context.watch(context.spawn(
                    runtime.behavior(ClusterSingleton.get(context.getSystem()).init(coordinator)), "site"));
            context.spawn(Bootstrap.create(current, runtime.timing(), new News()), Bootstrap.NAME);
            return Behaviors.receive(BootstrapPolicy.class)
                    .onSignal(Terminated.class, lost -> {
                        LOG.error(
                                "{} cannot be brought back: starting all actors again",
                                lost.getRef().path());
                        return Behaviors.stopped();
                    })
                    .build();
        });
    }

    private final class News implements Bootstrap.Observer {
        @Override
        public void update(List<NodeInfo> newMembers, Standing newStanding) {
            members = newMembers;
            standing = newStanding;
            if (newStanding == Standing.INSIDE) {
                joined.complete(null);
            }
        }

        @Override
        public void incompatible(String reason) {
            joined.completeExceptionally(new SluiceException(reason));
        }
    }
}
