package sluice.app.node;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sluice.actors.host.Threads;
import sluice.app.config.Settings;
import sluice.cluster.Membership;
import sluice.groth16.SluiceException;

/**
 * The life of a device's process: an ordinary node, with the device and synthesis beside it. It reads its {@link
 * Briefing} from standard input, and ends when that closes, as it does however the parent ends. On standard output it
 * says that it is alive, when it is ready, and why it gives up.
 */
final class DeviceProcess {
    static final String FLAG = "--supervised";
    static final String READY = "ready";
    static final String LAST_WORDS = "fault: ";
    static final Duration HEARTBEAT = Duration.ofSeconds(1);

    private static final Logger LOG = LoggerFactory.getLogger(DeviceProcess.class);
    private static final int FAULT = 70;

    private DeviceProcess() {}

    /** It never returns. Nothing is closed on the way out: a broken device may never let go, and the kernel frees all. */
    static void run(Wiring wiring) throws IOException {
        Runtime.getRuntime().addShutdownHook(new Thread(DeviceProcess::outlastSignal, "signal"));
        var parent = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        String briefing = parent.readLine();
        if (briefing != null) {
            var _ = Executors.newSingleThreadScheduledExecutor()
                    .scheduleWithFixedDelay(System.out::println, 0, HEARTBEAT.toMillis(), TimeUnit.MILLISECONDS);
            Thread.ofPlatform().name("sluice-start").start(() -> serveOrHalt(briefing, wiring));
            parent.transferTo(Writer.nullWriter());
        }
        Runtime.getRuntime().halt(0);
    }

    /** For a process that holds a device, when only its end can clear the fault. */
    static void onFault(String reason) {
        LOG.error("ending this process: {}", reason);
        Runtime.getRuntime().halt(FAULT);
    }

    private static void giveUp(String reason) {
        System.out.println(LAST_WORDS + reason);
        onFault(reason);
    }

    private static void serveOrHalt(String briefing, Wiring wiring) {
        try {
            serve(ChildSettings.parse(briefing), wiring);
        } catch (IOException | RuntimeException | Error e) {
            Throwable cause = e instanceof CompletionException ? Objects.requireNonNullElse(e.getCause(), e) : e;
            if (!(cause instanceof SluiceException)) {
                LOG.error("cannot start", cause);
            }
            giveUp(Threads.reason(cause));
        }
    }

    private static void serve(ChildSettings briefing, Wiring wiring) {
        Settings settings = Settings.parse(briefing.settings());
        settings.applyLogging();
        NodeAssembly node =
                NodeAssembly.ofDevice(briefing, Devices.choose(settings).first(), wiring, DeviceProcess::giveUp);
        Membership membership = node.join(briefing.member());
        node.ready().join();
        membership.joined().join();
        node.observer().ready();
        System.out.println(READY);
        node.preload();
    }

    /** Ctrl-C and systemd signal the whole group, and the parent needs its devices while it drains. */
    private static void outlastSignal() {
        LOG.info("signalled: this process ends with its parent, or by kill -9");
        new CompletableFuture<Void>().join();
    }
}
