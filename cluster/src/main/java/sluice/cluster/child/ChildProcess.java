package sluice.cluster.child;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sluice.actors.host.Threads;
import sluice.cluster.Membership;
import sluice.groth16.SluiceException;

/**
 * The child's end of the pipes to a {@link Supervisor}. On standard input it is given its process id and its settings, a
 * line each, and later perhaps the order to leave. It ends when that pipe closes, as it does however the parent ends. On
 * standard output it says that it is alive, when it is ready, and why it gives up.
 */
public final class ChildProcess {
    static final String LEAVE = "leave";
    static final String READY = "ready";
    static final String LAST_WORDS = "fault: ";
    static final Duration HEARTBEAT = Duration.ofSeconds(1);

    private static final Logger LOG = LoggerFactory.getLogger(ChildProcess.class);
    private static final int FAULT = 70;

    /** Starts the node that a child runs. It has a thread of its own, and may block. */
    public interface Start {
        void run(ChildProcess child) throws IOException;
    }

    private final String process;
    private final String settings;
    private volatile @Nullable Membership membership;

    private ChildProcess(String process, String settings) {
        this.process = process;
        this.settings = settings;
    }

    /** It never returns. Nothing is closed on the way out: a broken device may never let go, and the kernel frees all. */
    public static void run(Start start) throws IOException {
        Runtime.getRuntime().addShutdownHook(new Thread(ChildProcess::outlastSignal, "signal"));
        var parent = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        String process = parent.readLine();
        String settings = parent.readLine();
        if (process != null && settings != null) {
            var child = new ChildProcess(process, settings);
            Thread.ofPlatform().name("sluice-heartbeat").start(ChildProcess::beat);
            Thread.ofPlatform().name("sluice-start").start(() -> child.startOrHalt(start));
            while (LEAVE.equals(parent.readLine())) {
                Thread.ofPlatform().name("sluice-leave").start(child::leave);
            }
        }
        Runtime.getRuntime().halt(0);
    }

    /** For any process that holds a device, when only its end can clear the fault. */
    public static void halt(String reason) {
        LOG.error("ending this process: {}", reason);
        Runtime.getRuntime().halt(FAULT);
    }

    /** The id that its parent chose for this life. */
    public String process() {
        return process;
    }

    public String settings() {
        return settings;
    }

    /** It will leave this cluster in good order when it is told to end. */
    public void follow(Membership joined) {
        membership = joined;
    }

    public void ready() {
        System.out.println(READY);
    }

    public void giveUp(String reason) {
        System.out.println(LAST_WORDS + reason);
        halt(reason);
    }

    private void startOrHalt(Start start) {
        try {
            start.run(this);
        } catch (IOException | RuntimeException | Error e) {
            Throwable cause = Threads.cause(e);
            if (!(cause instanceof SluiceException)) {
                LOG.error("cannot start", cause);
            }
            giveUp(Threads.reason(cause));
        }
    }

    private void leave() {
        Membership member = membership;
        if (member != null) {
            member.close();
        }
        Runtime.getRuntime().halt(0);
    }

    private static void beat() {
        while (true) {
            System.out.println();
            LockSupport.parkNanos(HEARTBEAT.toNanos());
        }
    }

    /** Ctrl-C and systemd signal the whole group, and the parent needs its devices while it drains. */
    private static void outlastSignal() {
        LOG.info("signalled: this process ends with its parent, or by kill -9");
        new CompletableFuture<Void>().join();
    }
}
