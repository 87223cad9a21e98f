package sluice.app.node;

import static sluice.app.node.Waiting.within;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.lang.ProcessBuilder.Redirect;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sluice.actors.vitals.Failure;
import sluice.app.dashboard.NodeStatus;
import sluice.telemetry.report.Host;

/** Keeps one {@link DeviceProcess} running. One that ends, or falls silent, is started again after a back-off. */
final class Supervisor implements NodeStatus.Supervised {
    private static final Logger LOG = LoggerFactory.getLogger(Supervisor.class);
    private static final Duration FIRST_DELAY = Duration.ofMillis(250);
    private static final Duration LONGEST_DELAY = Duration.ofMinutes(1);
    /** A process that lived this long did not fail for the reason that the one before it did. */
    private static final Duration GOOD_LIFE = Duration.ofMinutes(5);
    /** The driver may take this long to unpin tens of gigabytes. */
    private static final Duration TIME_TO_END = Duration.ofSeconds(30);

    private final ChildSettings briefing;
    private final String mainClass;
    private final Duration watchdog;
    private final Runnable onEnd;
    private final CompletableFuture<Void> stopAsked = new CompletableFuture<>();
    private final CompletableFuture<Void> stopped = new CompletableFuture<>();
    private volatile boolean hasBeenReady;
    private volatile boolean hasFailed;
    private volatile Host.Child description;
    private volatile @Nullable Process running;
    private volatile boolean restartOrdered;

    /**
     * @param watchdog how long the process may be silent
     * @param onEnd runs each time that the process has ended
     */
    Supervisor(ChildSettings briefing, String mainClass, Duration watchdog, Runnable onEnd) {
        this.briefing = briefing;
        this.mainClass = mainClass;
        this.watchdog = watchdog;
        this.onEnd = onEnd;
        this.description = new Host.Child(briefing.name(), 0, null);
        Thread.ofPlatform().daemon().name("sluice-supervisor-" + briefing.id()).start(this::supervise);
    }

    /** Whether all are warm. One broken card does not keep the others' node out of service. */
    static boolean ready(List<Supervisor> all) {
        return all.isEmpty()
                || (all.stream().anyMatch(one -> one.hasBeenReady)
                        && all.stream().allMatch(one -> one.hasBeenReady || one.hasFailed));
    }

    /** Ends their processes, all at once, and waits for that. */
    static void stop(List<Supervisor> all) {
        all.forEach(one -> one.stopAsked.complete(null));
        all.forEach(one -> one.stopped.join());
    }

    static Duration nextDelay(Duration previous, Duration life) {
        if (previous.isZero() || life.compareTo(GOOD_LIFE) >= 0) {
            return FIRST_DELAY;
        }
        Duration doubled = previous.multipliedBy(2);
        return doubled.compareTo(LONGEST_DELAY) < 0 ? doubled : LONGEST_DELAY;
    }

    @Override
    public Host.Child describe() {
        return description;
    }

    @Override
    public boolean restart() {
        Process process = running;
        if (process == null || !process.isAlive()) {
            return false;
        }
        restartOrdered = true;
        process.destroyForcibly();
        return true;
    }

    private void supervise() {
        try {
            Duration delay = Duration.ZERO;
            while (!within(stopAsked, delay)) {
                long start = System.nanoTime();
                String ending = runOnce();
                onEnd.run();
                if (stopAsked.isDone()) {
                    LOG.info("stopped {} with its node", briefing.name());
                } else {
                    hasFailed = true;
                    description = new Host.Child(
                            briefing.name(),
                            description.restarts() + 1,
                            restartOrdered ? description.lastFailure() : Failure.now("its process " + ending));
                    delay = nextDelay(
                            restartOrdered ? Duration.ZERO : delay, Duration.ofNanos(System.nanoTime() - start));
                    LOG.error("{} {}; starting it again in {} ms", briefing.name(), ending, delay.toMillis());
                }
            }
        } finally {
            stopped.complete(null);
        }
    }

    /** Says how it ended. */
    private String runOnce() {
        Process process;
        try {
            ProcessBuilder builder = ChildJvm.of(mainClass, List.of("serve", DeviceProcess.FLAG));
            builder.command().add(1, "-Dsluice.process=" + briefing.id() + "/");
            process = builder.redirectError(Redirect.INHERIT).start();
        } catch (IOException e) {
            return "could not be started: " + e.getMessage();
        }
        restartOrdered = false;
        running = process;
        LOG.info("started {} as pid {}", briefing.name(), process.pid());
        var missedBeats = new AtomicLong();
        CompletableFuture<String> lastWords = CompletableFuture.supplyAsync(
                () -> listen(process, missedBeats),
                Thread.ofPlatform().daemon().name("sluice-listen-" + briefing.id())::start);
        try (Writer lifeline = process.outputWriter(StandardCharsets.UTF_8)) {
            lifeline.write(briefing.toLine() + "\n");
            lifeline.flush();
            watch(process, missedBeats);
        } catch (IOException e) {
            LOG.debug("{} ended before it was briefed", briefing.name(), e);
        }
        if (!within(process.onExit(), TIME_TO_END)) {
            process.destroyForcibly();
        }
        // No successor is started before this, since the device's memory is held until then.
        return "(pid %d) ended with status %d%s"
                .formatted(process.pid(), process.onExit().join().exitValue(), lastWords.join());
    }

    /** Silence is counted in beats, so that a pause of this process is not blamed on that one. */
    private void watch(Process process, AtomicLong missedBeats) {
        CompletableFuture<?> ended = process.onExit();
        while (!within(ended, DeviceProcess.HEARTBEAT) && !stopAsked.isDone()) {
            if (missedBeats.getAndIncrement() > watchdog.dividedBy(DeviceProcess.HEARTBEAT)) {
                LOG.error("{} has been silent for {} s: killing it", briefing.name(), watchdog.toSeconds());
                process.destroyForcibly();
                return;
            }
        }
    }

    /** Until the process ends. Returns the reason that it gave for that, after a colon, or nothing. */
    private String listen(Process process, AtomicLong missedBeats) {
        String reason = "";
        try (BufferedReader lines = process.inputReader(StandardCharsets.UTF_8)) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                missedBeats.set(0);
                if (line.equals(DeviceProcess.READY)) {
                    LOG.info("{} (pid {}) is warm", briefing.name(), process.pid());
                    hasBeenReady = true;
                } else if (line.startsWith(DeviceProcess.LAST_WORDS)) {
                    reason = ": " + line.substring(DeviceProcess.LAST_WORDS.length());
                }
            }
        } catch (IOException e) {
            LOG.debug("the pipe from {} was closed", briefing.name(), e);
        }
        return reason;
    }
}
