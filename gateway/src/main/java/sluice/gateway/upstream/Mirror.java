package sluice.gateway.upstream;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import java.util.EnumSet;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sluice.filecoin.ProofKind;
import sluice.gateway.ProvingService;
import sluice.gateway.Ticket;
import sluice.gateway.jobs.JobInfo;
import sluice.gateway.jobs.JobView;
import sluice.gateway.jobs.Priority;
import sluice.gateway.jobs.Submission;
import sluice.groth16.SluiceException;

/**
 * Proves copies of forwarded requests, and verifies the upstream's proofs of them. It never makes its caller wait: what
 * it has no room for, it drops.
 */
final class Mirror {
    /** Of each kind, the requests that it keeps in memory while it spools and parses them. */
    static final int MOST_IN_MEMORY = 2;

    /** Of each kind, the unfinished copies. More would only wait, and make Sluice look slower than it is. */
    static final int MOST_COPIES = 4;

    private static final Logger LOG = LoggerFactory.getLogger(Mirror.class);

    /** A copy that real work has kept from the cards for so long makes way for a fresh one. */
    private static final int LONGEST_COPY_MINUTES = 60;

    private record Room(Semaphore memory, Semaphore copies) {}

    private final ProvingService service;
    private final Function<Submission, Optional<String>> obstacle;
    private final Scoreboard scores;
    private final Map<ProofKind, Room> rooms = Maps.toMap(
            EnumSet.allOf(ProofKind.class), _ -> new Room(new Semaphore(MOST_IN_MEMORY), new Semaphore(MOST_COPIES)));

    Mirror(ProvingService service, Function<Submission, Optional<String>> obstacle, Scoreboard scores) {
        this.service = service;
        this.obstacle = obstacle;
        this.scores = scores;
    }

    void follow(Call call, Submission original, Forwarded forwarded) {
        Room room = requireNonNull(rooms.get(call.kind()));
        var check = new CompletableFuture<ProofCheck>();
        var own = new CompletableFuture<Outcome>();
        scores.follow(call, own, forwarded.checked(check));
        if (!room.memory.tryAcquire()) {
            drop(call, own, "earlier copies are still being read");
            check.complete(new ProofCheck.Skipped("the mirror had no room for the request"));
            return;
        }
        var copy = new Submission("mirror:" + original.requestId(), original.request(), Priority.SPARE, true);
        Thread.ofPlatform().daemon().name("sluice-mirror").start(() -> {
            ProofCheck made = new ProofCheck.Skipped("the request could not be read");
            try {
                prove(call, copy, room.copies, own);
                made = ProofCheck.of(service, copy);
            } catch (RejectedExecutionException gatewayHasStopped) {
                LOG.debug("The mirror of the {} ends with the gateway", call);
            } catch (RuntimeException e) {
                LOG.error("The mirror of the {} met a bug", call, e);
            } finally {
                room.memory.release();
                check.complete(made);
            }
        });
    }

    private void prove(Call call, Submission copy, Semaphore copies, CompletableFuture<Outcome> own) {
        Optional<String> cannot = obstacle.apply(copy).or(() -> displaced(call.kind()));
        if (cannot.isPresent() || !copies.tryAcquire()) {
            drop(call, own, cannot.orElse(MOST_COPIES + " copies of its kind are unfinished"));
            return;
        }
        Ticket ticket;
        try {
            ticket = service.submit(copy);
        } catch (RuntimeException e) {
            copies.release();
            drop(call, own, e instanceof SluiceException ? String.valueOf(e.getMessage()) : e.toString());
            return;
        }
        var _ = ticket.result()
                .thenApply(Outcome::of)
                .completeOnTimeout(Outcome.NONE, LONGEST_COPY_MINUTES, TimeUnit.MINUTES)
                .thenAccept(outcome -> {
                    copies.release();
                    if (outcome.verdict() == Outcome.Verdict.NONE) {
                        ticket.cancel();
                        drop(call, own, "it was cancelled, or not proved in " + LONGEST_COPY_MINUTES + " minutes");
                    }
                    own.complete(outcome);
                });
    }

    /** A job's rank holds only within its class, so a copy of a PoSt would take a card from real sealing. */
    private Optional<String> displaced(ProofKind kind) {
        return service.unfinishedJobs().stream()
                .map(JobView::info)
                .filter(job -> !job.spare() && job.work().compareTo(JobInfo.workOf(kind)) > 0)
                .findAny()
                .map(job -> "it would go before a real " + job.kind().title());
    }

    private void drop(Call call, CompletableFuture<Outcome> own, String reason) {
        scores.dropped(call, reason);
        own.complete(Outcome.NONE);
    }
}
