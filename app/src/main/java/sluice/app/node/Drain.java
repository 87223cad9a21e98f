package sluice.app.node;

import static sluice.app.node.Waiting.PULSE;
import static sluice.app.node.Waiting.within;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sluice.filecoin.ProofKind;
import sluice.gateway.jobs.JobInfo;
import sluice.gateway.jobs.JobView;
import sluice.gateway.jobs.Readiness;
import sluice.gateway.lotus.LotusWorker;

/**
 * What a stopping node waits for: its own jobs and forwarded calls, and then the partitions that its workers hold for others. It waits for
 * nothing that cannot progress, and for nothing at all after a second signal. Its port takes PoSt all the while.
 */
final class Drain {
    private static final Logger LOG = LoggerFactory.getLogger(Drain.class);

    /** Enough for a WinningPoSt, which has one try, and little of the 20 s for which Curio waits in a socket's backlog. */
    private static final Duration LAST_CALLS = Duration.ofSeconds(5);

    private final NodeAssembly node;
    private final Optional<Listener> listener;
    private final BooleanSupplier warmingUp;
    private final CompletableFuture<?> hurry;

    /**
     * @param listener empty on a node without a gateway
     * @param warmingUp whether provers are still starting, so that a job that cannot be proved now soon can
     */
    Drain(NodeAssembly node, Optional<Listener> listener, BooleanSupplier warmingUp, CompletableFuture<?> hurry) {
        this.node = node;
        this.listener = listener;
        this.warmingUp = warmingUp;
        this.hurry = hurry;
    }

    /** @param member this node's name, if its workers may be serving other nodes */
    void finishWork(Duration timeout, Optional<String> member) {
        long deadline = System.nanoTime() + timeout.toNanos();
        LOG.info(
                "asked to stop: draining {} jobs, for at most {} s. A second signal stops at once",
                jobs().size(),
                timeout.toSeconds());
        serveWhile(() -> busyWith(_ -> true), deadline);
        member.ifPresent(name -> {
            CompletableFuture<Void> workers = node.observer().administration().finishWork(name);
            serveWhile(() -> !within(workers, Duration.ZERO) || busyWith(_ -> true), deadline);
            workers.cancel(false);
            LOG.info("leaving the cluster");
        });
        listener.flatMap(Listener::lotus).ifPresent(worker -> {
            worker.leave();
            serveWhile(worker::busy, System.nanoTime() + LotusWorker.GOODBYE.toNanos());
        });
        serveWhile(() -> busyWith(ProofKind.WINNING_POST::equals), System.nanoTime() + LAST_CALLS.toNanos());
    }

    /** Closes the port, and sees through a WinningPoSt that came at the last moment. */
    void closePort() {
        listener.ifPresent(port -> {
            port.shutdown();
            waitWhile(() -> busyWith(ProofKind.WINNING_POST::equals), System.nanoTime() + LAST_CALLS.toNanos());
            LOG.info("stopping, with {} jobs left for the next start", jobs().size());
        });
    }

    private void serveWhile(BooleanSupplier busy, long deadline) {
        waitWhile(
                () -> {
                    listener.ifPresent(port -> port.windDown(node.observer().anotherGatewayIsReady()));
                    return busy.getAsBoolean();
                },
                deadline);
    }

    private void waitWhile(BooleanSupplier busy, long deadline) {
        while (!hurry.isDone() && busy.getAsBoolean() && System.nanoTime() - deadline < 0) {
            within(hurry, PULSE);
        }
    }

    /** Calls come first: a request becomes a job, or is forwarded, before it stops being received. */
    private boolean busyWith(Predicate<ProofKind> kinds) {
        return listener.filter(port -> port.receiving(kinds)).isPresent()
                || node.router().filter(router -> router.busyWith(kinds)).isPresent()
                || jobs().stream().anyMatch(job -> kinds.test(job.kind()) && !job.spare() && canProgress(job));
    }

    private List<JobInfo> jobs() {
        return listener.isEmpty()
                ? List.of()
                : node.service().unfinishedJobs().stream().map(JobView::info).toList();
    }

    /** A circuit that the site does not expect has no readiness of its own, and is judged by the others. */
    private boolean canProgress(JobInfo job) {
        Optional<List<Readiness>> known = node.service().readiness();
        if (known.isEmpty() || warmingUp.getAsBoolean()) {
            return true;
        }
        List<Readiness> all = known.get();
        return Readiness.find(all, job.circuit())
                .map(Readiness::canProve)
                .orElseGet(() -> all.stream().anyMatch(Readiness::canProve));
    }
}
