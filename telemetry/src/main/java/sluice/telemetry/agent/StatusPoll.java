package sluice.telemetry.agent;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.ActorSystem;
import sluice.actors.host.Asks;
import sluice.actors.protocol.Message;
import sluice.actors.protocol.Status;
import sluice.actors.protocol.Status.GpuStatus;
import sluice.actors.vitals.Reading;
import sluice.actors.vitals.Vitals;
import sluice.telemetry.report.NodeReport;

/** Asks a process's own actors for their statuses. One thread at a time uses it. */
final class StatusPoll {
    static final Duration WAIT = Duration.ofSeconds(2);

    /** A stuck actor is asked again only after this long, so that questions do not fill its mailbox. */
    private static final Duration PATIENCE = Duration.ofSeconds(10);
    /** Spans are sent this many milliseconds after their end, so that a lost report loses none. */
    private static final long SPAN_MILLIS = 5_000;

    /** Those that are {@code stale} have not answered this poll's question. */
    record Result(NodeReport.Statuses statuses, Set<String> stale) {
        static final Result NONE = new Result(NodeReport.Statuses.of(List.of()), Set.of());
    }

    private final Map<ActorRef<?>, CompletableFuture<?>> asked = new HashMap<>();
    private final Map<String, Status> latest = new ConcurrentSkipListMap<>();

    Result poll(ActorSystem<?> system, List<Reading> readings) {
        var actors = new HashMap<>(Vitals.of(system).parties());
        readings.stream().filter(Reading::stopped).map(Reading::party).forEach(actors::remove);
        Set<String> stuck = readings.stream()
                .filter(reading -> reading.delayMillis() > WAIT.toMillis())
                .map(Reading::party)
                .collect(Collectors.toSet());
        asked.values().removeIf(CompletableFuture::isDone);
        Set<String> answered = ConcurrentHashMap.newKeySet();
        List<CompletableFuture<?>> awaited = new ArrayList<>();
        actors.forEach((name, actor) -> {
            if (!asked.containsKey(actor)) {
                CompletableFuture<?> answer = ask(actor, system).thenRun(() -> answered.add(name));
                asked.put(actor, answer);
                if (!stuck.contains(name)) {
                    awaited.add(answer);
                }
            }
        });
        CompletableFuture.allOf(awaited.toArray(CompletableFuture<?>[]::new))
                .completeOnTimeout(null, WAIT.toMillis(), TimeUnit.MILLISECONDS)
                .exceptionally(_ -> null) // Whoever failed to answer is stale.
                .join();
        latest.keySet().retainAll(actors.keySet());
        Set<String> stale = actors.keySet().stream()
                .filter(name -> !answered.contains(name))
                .collect(Collectors.toSet());
        return new Result(
                NodeReport.Statuses.of(
                        latest.values().stream().map(StatusPoll::trimmed).toList()),
                stale);
    }

    private CompletableFuture<Void> ask(ActorRef<Message> actor, ActorSystem<?> system) {
        return Asks.<Message, Status>ask(system, actor, Message.Query::new, PATIENCE)
                .thenAccept(status -> latest.put(status.name(), status));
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
                gpu.slotBudget(),
                gpu.proved(),
                gpu.busyMillis(),
                gpu.timeline().stream()
                        .filter(span -> span.start() + span.millis() >= since)
                        .toList());
    }
}
