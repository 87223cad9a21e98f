package sluice.telemetry.agent;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.TimeUnit;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.javadsl.AskPattern;
import sluice.actors.protocol.Message;
import sluice.actors.protocol.Status;
import sluice.actors.protocol.Status.GpuStatus;
import sluice.actors.vitals.Reading;
import sluice.actors.vitals.Vitals;
import sluice.telemetry.report.NodeReport;

/** Asks a process's own parties for their statuses. A stuck one is asked once, so that questions do not fill its mailbox. */
final class StatusPoll {
    private static final long WAIT_MILLIS = 500;
    private static final Duration PATIENCE = Duration.ofMinutes(1);
    /** Spans are sent this many milliseconds after their end, so that a lost report loses none. */
    private static final long SPAN_MILLIS = 5_000;

    private final Map<ActorRef<Message>, CompletableFuture<?>> asked = new HashMap<>();
    private final Map<String, Status> latest = new ConcurrentSkipListMap<>();

    NodeReport.Parties poll(ActorSystem<?> system, List<Reading> actors) {
        Map<String, ActorRef<Message>> parties = new HashMap<>(Vitals.of(system).parties());
        actors.stream().filter(Reading::stopped).map(Reading::party).forEach(parties::remove);
        asked.values().removeIf(CompletableFuture::isDone);
        CompletableFuture.allOf(parties.values().stream()
                        .filter(party -> !asked.containsKey(party))
                        .map(party -> ask(party, system))
                        .toArray(CompletableFuture<?>[]::new))
                .completeOnTimeout(null, WAIT_MILLIS, TimeUnit.MILLISECONDS)
                .exceptionally(_ -> null)
                .join();
        latest.keySet().retainAll(parties.keySet());
        return NodeReport.Parties.of(
                latest.values().stream().map(StatusPoll::trimmed).toList());
    }

    private CompletableFuture<?> ask(ActorRef<Message> party, ActorSystem<?> system) {
        CompletableFuture<?> answer = AskPattern.<Message, Status>ask(
                        party, Message.Query::new, PATIENCE, system.scheduler())
                .toCompletableFuture()
                .thenAccept(status -> latest.put(status.name(), status));
        asked.put(party, answer);
        return answer;
    }

    private static Status trimmed(Status status) {
        if (!(status instanceof GpuStatus gpu)) {
            return status;
        }
        long since = System.currentTimeMillis() - SPAN_MILLIS;
        return new GpuStatus(
                gpu.name(),
                gpu.device(),
                gpu.fallback(),
                gpu.offer(),
                gpu.slotsInUse(),
                gpu.slotBytes(),
                gpu.held(),
                gpu.resident(),
                gpu.deviceMemory(),
                gpu.hostBudget(),
                gpu.proved(),
                gpu.busyMillis(),
                gpu.timeline().stream()
                        .filter(span -> span.start() + span.millis() >= since)
                        .toList());
    }
}
