package sluice.gateway;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import java.io.IOException;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sluice.actors.attempts.PartitionProof;
import sluice.actors.model.JobSpec;
import sluice.actors.model.WorkClass;
import sluice.filecoin.CircuitId;
import sluice.filecoin.request.CheckedRequest;
import sluice.filecoin.request.ProofRequest;
import sluice.filecoin.statement.Statement;
import sluice.gateway.jobs.Arrival;
import sluice.gateway.jobs.JobInfo;
import sluice.gateway.store.KeptRequest;
import sluice.gateway.store.Row;
import sluice.params.ParameterStore;

/**
 * Parses requests and checks their vanilla proofs, the most urgent first. The number of checks at once bounds the
 * memory that parsing takes. Each class of work has its own queue and its own threads for the hashing, so a PoSt never
 * waits behind sealing.
 */
final class Checks implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Checks.class);

    /** Far longer than any check takes on a disk that answers. */
    private static final int PATIENCE_MINUTES = 10;

    private record Task(JobSpec job, Runnable work) implements Runnable {
        @Override
        public void run() {
            work.run();
        }
    }

    private interface Check<T> {
        T run() throws IOException;
    }

    private record Threads(ThreadPoolExecutor queue, ForkJoinPool hashing) {}

    private final ParameterStore parameters;
    private final Consumer<Arrival> arrivals;
    private final Map<WorkClass, Threads> threads = new EnumMap<>(WorkClass.class);

    Checks(ParameterStore parameters, int sealingAtOnce, Consumer<Arrival> arrivals) {
        this.arrivals = arrivals;
        this.parameters = parameters;
        Comparator<Runnable> byUrgency = Comparator.comparing(task -> ((Task) task).job(), JobSpec.BY_URGENCY);
        for (WorkClass work : WorkClass.values()) {
            int atOnce = work == WorkClass.SEALING ? sealingAtOnce : 1;
            var queue = new ThreadPoolExecutor(
                    atOnce,
                    atOnce,
                    0,
                    TimeUnit.SECONDS,
                    new PriorityBlockingQueue<>(16, byUrgency),
                    Thread.ofPlatform().name("check-" + work + "-", 0).daemon().factory(),
                    new ThreadPoolExecutor.DiscardPolicy());
            threads.put(work, new Threads(queue, new ForkJoinPool()));
        }
    }

    /** Cancelling the future before the check's turn spares the work. */
    CompletableFuture<CheckedJob> start(Job job, KeptRequest request) {
        return queue(job, () -> run(job, request));
    }

    /** The whole check, on the calling thread's time and the class's threads. */
    CheckedRequest check(WorkClass work, ProofRequest request) {
        return onThreadsOf(work, () -> CheckedRequest.check(request));
    }

    /** Drops the checks that have not begun and waits for the others. */
    @Override
    public void close() {
        threads.values().forEach(own -> own.queue.getQueue().clear());
        threads.values().forEach(own -> own.queue.close());
        threads.values().forEach(own -> own.hashing.shutdown());
    }

    private <T> CompletableFuture<T> queue(Job job, Check<T> check) {
        var done = new CompletableFuture<T>();
        of(job.info.work()).queue.execute(new Task(job.info.spec(""), () -> {
            try {
                if (!done.isDone()) {
                    done.orTimeout(PATIENCE_MINUTES, TimeUnit.MINUTES).complete(check.run());
                }
            } catch (IOException | RuntimeException | OutOfMemoryError e) {
                done.completeExceptionally(e);
            }
        }));
        return done;
    }

    private CheckedRequest onThreadsOf(WorkClass work, Supplier<CheckedRequest> check) {
        try {
            return CompletableFuture.supplyAsync(check, of(work).hashing).join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    /** A job that has ended by its turn is spared. */
    private CompletableFuture<?> hashAfterAll(Job job, KeptRequest request) {
        return queue(
                job,
                () -> job.view.result().isPresent()
                        || check(job.info.work(), request.read()).isWhole());
    }

    private CheckedJob run(Job job, KeptRequest request) throws IOException {
        JobInfo info = job.info;
        long waited = job.age();
        ParameterStore.Key key = parameters.key(CircuitId.parse(info.circuit()));
        Function<ProofRequest, CheckedRequest> checker =
                raw -> onThreadsOf(info.work(), () -> CheckedRequest.checkForProver(raw));
        CheckedRequest checked = request.check(checker);
        Statement statement = checked.statement();
        boolean whole = checked.isWhole();
        Arrival.ofSealing(info, statement).ifPresent(arrivals);
        List<PartitionProof> stored = job.view.proofs();
        List<PartitionProof> sound = stored.stream()
                .filter(proof -> StoredProofs.verifies(proof.proof(), proof.partition(), statement, key))
                .toList();
        if (sound.size() < stored.size()) {
            LOG.warn(
                    "{} finished partitions of job {} do not verify under the key now in force, and are proved again",
                    stored.size() - sound.size(),
                    info.id());
        }
        return new CheckedJob(
                info,
                request,
                checker,
                whole
                        ? () -> CompletableFuture.completedFuture(true)
                        : Suppliers.memoize(() -> hashAfterAll(job, request))::get,
                parameters,
                key,
                statement,
                Row.of(info.id(), statement),
                sound,
                waited,
                job.age() - waited);
    }

    private Threads of(WorkClass work) {
        return requireNonNull(threads.get(work));
    }
}
