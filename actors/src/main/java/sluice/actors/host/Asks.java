package sluice.actors.host;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.javadsl.AskPattern;
import org.apache.pekko.actor.typed.receptionist.Receptionist;
import sluice.actors.model.Role;

/** Questions to actors, from threads that outlive an actor system. */
public final class Asks {
    private Asks() {}

    /** It always completes. Pekko's own timeout ends with its system, as when a node is downed, and then never comes. */
    public static <Q, A> CompletableFuture<A> ask(
            ActorSystem<?> system, ActorRef<Q> actor, Function<ActorRef<A>, Q> question, Duration patience) {
        return CompletableFuture.completedFuture(actor)
                .thenCompose(asked -> AskPattern.<Q, A>ask(asked, question::apply, patience, system.scheduler()))
                .orTimeout(patience.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** The Receptionist's list of a role's actors. */
    public static CompletableFuture<Receptionist.Listing> find(ActorSystem<?> system, Role role, Duration patience) {
        return ask(
                system, system.receptionist(), replyTo -> Receptionist.find(HostedActor.key(role), replyTo), patience);
    }
}
