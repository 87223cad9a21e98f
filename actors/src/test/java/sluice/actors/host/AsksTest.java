package sluice.actors.host;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.locks.LockSupport;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.junit.jupiter.api.Test;

class AsksTest {
    @Test
    void aQuestionEndsThoughItsActorSystemEndsFirst() {
        ActorSystem<Object> system = ActorSystem.create(Behaviors.ignore(), "ending");
        CompletableFuture<?> ended = system.getWhenTerminated().toCompletableFuture();
        List<CompletableFuture<Object>> answers = new ArrayList<>();

        answers.add(ask(system));
        system.terminate();
        do {
            answers.add(ask(system));
            LockSupport.parkNanos(100_000);
        } while (!ended.isDone());
        answers.add(ask(system));

        answers.forEach(answer ->
                assertThat(answer).failsWithin(Duration.ofMinutes(1)).withThrowableOfType(ExecutionException.class));
    }

    private static CompletableFuture<Object> ask(ActorSystem<Object> system) {
        return Asks.ask(system, system, replyTo -> replyTo, Duration.ofMillis(500));
    }
}
