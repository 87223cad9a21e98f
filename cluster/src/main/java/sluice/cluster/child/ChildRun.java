package sluice.cluster.child;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One run of a {@link ChildProcess}, from its parent's end of the pipes. */
final class ChildRun {
    private static final Logger LOG = LoggerFactory.getLogger(Supervisor.class);
    /** Leaving a sound cluster takes a second or two. */
    private static final int BEATS_TO_LEAVE = 10;

    final String id = UUID.randomUUID().toString();
    final Process process;

    private final String name;
    private final Writer lifeline;
    private final Thread listener;
    /** Silence is counted in beats, so that a pause of this process is not blamed on that one. */
    private final AtomicLong missedBeats = new AtomicLong();

    private volatile boolean ordered;
    private volatile String lastWords = "";

    ChildRun(String name, Process process, String settings, Runnable onReady) {
        this.name = name;
        this.process = process;
        this.lifeline = process.outputWriter(StandardCharsets.UTF_8);
        LOG.info("started {} as pid {}", name, process.pid());
        this.listener =
                Thread.ofPlatform().daemon().name("sluice-listen-" + name).start(() -> listen(onReady));
        tell(id + "\n" + settings);
    }

    /** Whether its end was ordered. */
    boolean ordered() {
        return ordered;
    }

    /** It is told to leave once the gateways have been told, and is killed if it does not. */
    void orderEnd(CompletableFuture<Void> announced) {
        ordered = true;
        var _ = announced.whenComplete((_, failure) -> {
            if (failure != null) {
                LOG.warn("the gateways were not told that {} is stopping", name, failure);
            }
            tell(ChildProcess.LEAVE);
        });
    }

    /** Returns once it has ended, since a device's memory is held until then. Says how it ended. */
    String await(Duration watchdog) throws InterruptedException {
        int beatsSinceOrder = 0;
        while (!process.waitFor(ChildProcess.HEARTBEAT)) {
            if (ordered && ++beatsSinceOrder > BEATS_TO_LEAVE) {
                LOG.info("{} has not left within {} s: killing it", name, BEATS_TO_LEAVE);
                process.destroyForcibly().waitFor();
            } else if (!ordered && missedBeats.getAndIncrement() > watchdog.dividedBy(ChildProcess.HEARTBEAT)) {
                LOG.error("{} has been silent for {} s: killing it", name, watchdog.toSeconds());
                process.destroyForcibly().waitFor();
            }
        }
        listener.join();
        return "(pid %d) ended with status %d%s".formatted(process.pid(), process.exitValue(), lastWords);
    }

    private void tell(String line) {
        try {
            lifeline.write(line + "\n");
            lifeline.flush();
        } catch (IOException e) {
            LOG.debug("{} has ended already", name, e);
        }
    }

    private void listen(Runnable onReady) {
        try (BufferedReader lines = process.inputReader(StandardCharsets.UTF_8)) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                missedBeats.set(0);
                if (line.equals(ChildProcess.READY) && !ordered) {
                    onReady.run();
                    LOG.info("{} (pid {}) is warm", name, process.pid());
                } else if (line.startsWith(ChildProcess.LAST_WORDS)) {
                    lastWords = ": " + line.substring(ChildProcess.LAST_WORDS.length());
                }
            }
        } catch (IOException e) {
            LOG.debug("the pipe from {} was closed", name, e);
        }
    }
}
