package sluice.gateway;

import java.util.Comparator;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import sluice.actors.model.JobSpec;
import sluice.actors.model.WorkClass;

/**
 * The threads that parse requests and check their vanilla proofs. Their number bounds the memory that parsing takes.
 * Each class of work has its own, so that a PoSt never waits behind sealing, and takes the most urgent job first.
 */
final class CheckQueue implements AutoCloseable {
    private record Task(JobSpec job, Runnable work) implements Runnable {
        @Override
        public void run() {
            work.run();
        }
    }

    private final Map<WorkClass, ThreadPoolExecutor> pools = new EnumMap<>(WorkClass.class);

    CheckQueue(int sealingThreads) {
        Comparator<Runnable> byUrgency = Comparator.comparing(task -> ((Task) task).job(), JobSpec.BY_URGENCY);
        for (WorkClass work : WorkClass.values()) {
            int threads = work == WorkClass.SEALING ? sealingThreads : 1;
            var pool = new ThreadPoolExecutor(
                    threads,
                    threads,
                    0,
                    TimeUnit.SECONDS,
                    new PriorityBlockingQueue<>(16, byUrgency),
                    Thread.ofPlatform().name("check-" + work + "-", 0).daemon().factory(),
                    new ThreadPoolExecutor.DiscardPolicy());
            pools.put(work, pool);
        }
    }

    void add(JobSpec job, Runnable check) {
        Objects.requireNonNull(pools.get(job.work())).execute(new Task(job, check));
    }

    /** Drops the checks that have not begun and waits for the others. */
    @Override
    public void close() {
        pools.values().forEach(pool -> pool.getQueue().clear());
        pools.values().forEach(ThreadPoolExecutor::close);
    }
}
