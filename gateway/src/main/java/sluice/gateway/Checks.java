package sluice.gateway;

import static java.util.Objects.requireNonNull;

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
        var done = new CompletableFuture<CheckedJob>();
        of(job.info.work()).queue.execute(new Task(job.info.spec(""), () -> {
            try {
                if (!done.isDone()) {
                    done.orTimeout(PATIENCE_MINUTES, TimeUnit.MINUTES).complete(run(job, request));
                }
            } catch (IOException | RuntimeException | OutOfMemoryError e) {
                done.completeExceptionally(e);
            }
        }));
        return done;
    }

    /** On the calling thread's time, and the class's threads. */
    CheckedRequest check(WorkClass work, ProofRequest request) {
        try {
            return CompletableFuture.supplyAsync(() -> CheckedRequest.check(request), of(work).hashing)
                    .join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    /** Drops the checks that have not begun and waits for the others. */
    @Override
    public void close() {
        threads.values().forEach(own -> own.queue.getQueue().clear());
        threads.values().forEach(own -> own.queue.close());
        threads.values().forEach(own -> own.hashing.shutdown());
    }

    private CheckedJob run(Job job, KeptRequest request) throws IOException {
        JobInfo info = job.info;
        long waited = job.age();
        ParameterStore.Key key = parameters.key(CircuitId.parse(info.circuit()));
        Statement statement = request.check(raw -> check(info.work(), raw)).statement();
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
                raw -> check(info.work(), raw),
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
