package sluice.actors;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.ActorSystem;
import org.jspecify.annotations.Nullable;
import sluice.actors.host.Asks;
import sluice.actors.host.HostedActor;
import sluice.actors.model.Peer;
import sluice.actors.model.Role;
import sluice.actors.protocol.Action;
import sluice.actors.protocol.ControlResult;
import sluice.actors.protocol.Message;
import sluice.actors.protocol.Message.Control;
import sluice.actors.protocol.Message.Query;
import sluice.actors.protocol.Status;
import sluice.actors.protocol.Status.GpuStatus;

/** Finds workers by name and carries orders to them. One that is stuck or cut off is left out of the results. */
public final class AdminClient {
    private static final Duration PATIENCE = Duration.ofSeconds(2);
    /** A load may wait behind another, and each reads tens of gigabytes. */
    private static final Duration LOAD_PATIENCE = Duration.ofMinutes(30);

    private record Answer(ActorRef<Message> actor, Status status) {}

    private volatile @Nullable ActorSystem<?> system;

    AdminClient() {}

    void use(ActorSystem<?> current) {
        system = current;
    }

    /** The actors within reach, in order of name. What a user is shown comes from the cluster model instead. */
    public CompletableFuture<List<Status>> statuses() {
        return survey(List.of(Role.values()))
                .thenApply(answers -> answers.stream().map(Answer::status).toList());
    }

    /** Loads a circuit on every device that offers it or may be about to. If none does, each device says why. */
    public CompletableFuture<List<ControlResult>> preload(String circuit) {
        return survey(List.of(Role.GPU)).thenCompose(devices -> {
            List<Answer> offering = devices.stream()
                    .filter(device -> device.status instanceof GpuStatus gpu
                            && (gpu.offer().undecided(circuit)
                                    || gpu.offer().circuits().containsKey(circuit)))
                    .toList();
            return order(offering.isEmpty() ? devices : offering, Action.PRELOAD, circuit);
        });
    }

    public CompletableFuture<List<ControlResult>> evict(String circuit) {
        return survey(List.of(Role.GPU)).thenCompose(devices -> order(devices, Action.EVICT, circuit));
    }

    /** Cordons, drains or resumes the worker of this name, or all workers of the node of this name. */
    public CompletableFuture<List<ControlResult>> control(String name, Action action) {
        return control(name, action, "");
    }

    /** The same, or with a circuit an action of the devices among them. */
    public CompletableFuture<List<ControlResult>> control(String name, Action action, String circuit) {
        return survey(circuit.isEmpty() ? List.of(Role.GPU, Role.SYNTH) : List.of(Role.GPU))
                .thenCompose(workers -> order(
                        workers.stream()
                                .filter(worker -> Peer.within(worker.status.name(), name))
                                .toList(),
                        action,
                        circuit));
    }

    private CompletableFuture<List<ControlResult>> order(List<Answer> workers, Action action, String circuit) {
        Duration patience = circuit.isEmpty() ? PATIENCE : LOAD_PATIENCE;
        return gather(workers.stream().map(worker -> {
            String name = worker.status.name();
            return this.<Message, ControlResult>ask(
                            worker.actor, replyTo -> new Control(action, circuit, replyTo), patience)
                    .exceptionally(_ -> ControlResult.refused(name, name + " did not answer"));
        }));
    }

    private CompletableFuture<List<Answer>> survey(List<Role> roles) {
        return gather(roles.stream().map(this::find))
                .thenCompose(found -> gather(found.stream().flatMap(Set::stream).map(this::query)))
                .thenApply(answers -> answers.stream()
                        .flatMap(Optional::stream)
                        .sorted(Comparator.comparing(answer -> answer.status.name()))
                        .toList());
    }

    private CompletableFuture<Set<ActorRef<Message>>> find(Role role) {
        ActorSystem<?> current = system;
        if (current == null) {
            return CompletableFuture.completedFuture(Set.of());
        }
        return Asks.find(current, role, PATIENCE)
                .thenApply(listing -> listing.getServiceInstances(HostedActor.key(role)))
                .exceptionally(_ -> Set.of());
    }

    private CompletableFuture<Optional<Answer>> query(ActorRef<Message> actor) {
        return this.<Message, Status>ask(actor, Query::new, PATIENCE)
                .thenApply(status -> Optional.of(new Answer(actor, status)))
                .exceptionally(_ -> Optional.empty());
    }

    private <Q, A> CompletableFuture<A> ask(ActorRef<Q> actor, Function<ActorRef<A>, Q> question, Duration patience) {
        return Asks.ask(requireNonNull(system), actor, question, patience);
    }

    private static <T> CompletableFuture<List<T>> gather(Stream<CompletableFuture<T>> pending) {
        List<CompletableFuture<T>> futures = pending.toList();
        return CompletableFuture.allOf(futures.toArray(CompletableFuture<?>[]::new))
                .thenApply(_ -> futures.stream().map(CompletableFuture::join).toList());
    }
}
