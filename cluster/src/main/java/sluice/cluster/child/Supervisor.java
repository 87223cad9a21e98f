package sluice.cluster.child;

import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sluice.cluster.Membership;

/**
 * Keeps one {@link ChildProcess} running. One that dies, or falls silent, is started again after a back-off. An end that
 * was ordered is no death: the gateways are told of it first, and the child leaves the cluster in good order.
 */
public final class Supervisor {
    private static final Logger LOG = LoggerFactory.getLogger(Supervisor.class);
    private static final Duration FIRST_DELAY = Duration.ofMillis(250);
    private static final Duration LONGEST_DELAY = Duration.ofMinutes(1);
    /** A process that lived this long did not fail for the reason that the one before it did. */
    private static final Duration GOOD_LIFE = Duration.ofMinutes(5);

    private final String name;
    private final ChildLauncher launcher;
    private final String settings;
    private final Duration watchdog;
    private final Membership parent;
    private final CountDownLatch stopAsked = new CountDownLatch(1);
    private final CompletableFuture<Void> stopped = new CompletableFuture<>();
    private final AtomicReference<ChildStatus> status;
    private volatile boolean hasBeenReady;
    private volatile @Nullable ChildRun running;

    /**
     * @param name the child's, in the cluster
     * @param settings one line, which the child is given through its pipe
     * @param watchdog how long the process may be silent
     */
    public Supervisor(String name, ChildLauncher launcher, String settings, Duration watchdog, Membership parent) {
        this.name = name;
        this.launcher = launcher;
        this.settings = settings;
        this.watchdog = watchdog;
        this.parent = parent;
        this.status = new AtomicReference<>(new ChildStatus(name, 0, false, null));
        Thread.ofPlatform().daemon().name("sluice-supervisor-" + name).start(this::supervise);
    }

    /** Whether all are warm. One broken card does not keep the others' node out of service. */
    public static boolean ready(List<Supervisor> all) {
        return all.isEmpty()
                || (all.stream().anyMatch(one -> one.hasBeenReady)
                        && all.stream()
                                .allMatch(
                                        one -> one.hasBeenReady || one.status().restarts() > 0));
    }

    /** Ends their processes, all at once, and waits for that. */
    public static void stop(List<Supervisor> all) {
        for (Supervisor one : all) {
            one.stopAsked.countDown();
            one.restart(); // None follows it now.
        }
        all.forEach(one -> one.stopped.join());
    }

    static Duration nextDelay(Duration previous, Duration life) {
        if (previous.isZero() || life.compareTo(GOOD_LIFE) >= 0) {
            return FIRST_DELAY;
        }
        return Collections.min(List.of(previous.multipliedBy(2), LONGEST_DELAY));
    }

    public ChildStatus status() {
        return Objects.requireNonNull(status.get());
    }

    /** Orders its process to end, and returns at once. False if it is not running. */
    public synchronized boolean restart() {
        ChildRun run = running;
        if (run == null || !run.process.isAlive()) {
            return false;
        }
        if (!run.ordered()) {
            boolean again = stopAsked.getCount() > 0;
            LOG.info("{} {}", again ? "restarting" : "stopping", name);
            status.updateAndGet(now -> now.restarting(again));
            run.orderEnd(parent.runtime().announceStop(run.id));
        }
        return true;
    }

    private void supervise() {
        try {
            Duration delay = Duration.ZERO;
            while (!stopAsked.await(delay.toNanos(), TimeUnit.NANOSECONDS)) {
                long start = System.nanoTime();
                String death = runOnce();
                if (death == null) {
                    delay = Duration.ZERO;
                } else {
                    status.updateAndGet(now -> now.died("its process " + death));
                    delay = nextDelay(delay, Duration.ofNanos(System.nanoTime() - start));
                    LOG.error("{} {}; starting it again in {} ms", name, death, delay.toMillis());
                }
            }
            LOG.info("stopped {} with its node", name);
        } catch (InterruptedException | RuntimeException | Error e) {
            LOG.error("{} is no longer supervised", name, e);
            status.updateAndGet(now -> now.died("its supervisor failed: " + e));
        } finally {
            stopped.complete(null);
        }
    }

    /** Says how it died, or null if its end was ordered. */
    private @Nullable String runOnce() throws InterruptedException {
        ChildRun run;
        try {
            run = new ChildRun(name, launcher.next(), settings, this::becameReady);
        } catch (IOException e) {
            return "could not be started: " + e.getMessage();
        }
        running = run;
        if (stopAsked.getCount() == 0) {
            restart();
        }
        String ending = run.await(watchdog);
        if (!run.ordered() || run.process.exitValue() != 0) {
            parent.declareDead(name);
        }
        return run.ordered() ? null : ending;
    }

    private void becameReady() {
        hasBeenReady = true;
        status.updateAndGet(now -> now.restarting(false));
    }
}
