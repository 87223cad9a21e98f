package sluice.app.cluster;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import sluice.actors.model.Mode;
import sluice.actors.model.Peer;
import sluice.actors.protocol.ControlResult;
import sluice.app.client.ServerOptions;
import sluice.gateway.cuzk.EngineClient;
import sluice.groth16.SluiceException;
import sluice.telemetry.admin.Administration.Verb;
import sluice.telemetry.view.ClusterReport;
import sluice.telemetry.view.ClusterReport.Worker;

/** An order to the workers of one node, or to one worker. It lasts until their process ends. */
abstract class OrderCommand extends sluice.app.cli.BaseCommand {
    @Command(name = "cordon", description = "Gives a node no new work but WinningPoSt.")
    static final class Cordon extends OrderCommand {
        Cordon() {
            super(Verb.CORDON, "cordoned");
        }
    }

    @Command(name = "drain", description = "Gives a node no new work at all, and waits until it holds none.")
    static final class Drain extends OrderCommand {
        private static final Duration BETWEEN_LOOKS = Duration.ofMillis(500);
        private static final int USUAL_GAP_MINUTES = 10;

        @Option(names = "--no-wait", description = "Return as soon as the order is taken.")
        private boolean noWait;

        @Option(
                names = "--when-safe",
                description = "First wait until no WindowPoSt is owed for --gap. Without a NAME, only wait.")
        private boolean whenSafe;

        @Option(names = "--gap", paramLabel = "MINUTES", description = "With --when-safe (default: 10).")
        private @Nullable Integer gapMinutes;

        Drain() {
            super(Verb.DRAIN, "draining");
        }

        @Override
        boolean needsName() {
            return !whenSafe;
        }

        @Override
        void beforehand(EngineClient client, String target) throws InterruptedException {
            int minutes = requireNonNullElse(gapMinutes, USUAL_GAP_MINUTES);
            if (gapMinutes != null && (!whenSafe || minutes < 1 || minutes > SafeGap.MOST_MINUTES)) {
                throw misuse("--gap goes with --when-safe, and is from 1 to " + SafeGap.MOST_MINUTES + " minutes");
            } else if (whenSafe) {
                if (!target.isEmpty()
                        && Maintenance.status(client).workers().stream()
                                .noneMatch(one -> Peer.within(one.name(), target))) {
                    throw unknown(target);
                }
                SafeGap.await(
                        Duration.ofMinutes(minutes),
                        () -> Maintenance.status(client).chain(),
                        out());
            }
        }

        @Override
        void afterwards(EngineClient client, String target, List<String> workers) throws InterruptedException {
            if (!noWait) {
                while (!drained(Maintenance.status(client).workers(), workers)) {
                    Thread.sleep(BETWEEN_LOOKS);
                }
                out().println(target + ": drained");
            }
        }

        /** Each worker that took the order must since have said that it holds nothing and takes nothing. */
        static boolean drained(List<Worker> listed, List<String> ordered) {
            boolean drained = true;
            for (String name : ordered) {
                Worker worker = listed.stream()
                        .filter(one -> one.name().equals(name))
                        .findFirst()
                        .orElseThrow(() -> new SluiceException(name + " stopped answering before it had drained"));
                if (!worker.stale() && isIn(worker, Mode.SERVING, Mode.CORDONED)) {
                    throw new SluiceException(name + " was resumed or restarted before it had drained");
                }
                drained &= !worker.stale() && worker.held() == 0 && !isIn(worker, Mode.STARTING);
            }
            return drained;
        }

        private static boolean isIn(Worker worker, Mode... modes) {
            return Stream.of(modes).map(ClusterReport::word).anyMatch(worker.mode()::equals);
        }
    }

    @Command(name = "resume", description = "Undoes a cordon or a drain, or puts back a worker that was set aside.")
    static final class Resume extends OrderCommand {
        Resume() {
            super(Verb.RESUME, "resumed");
        }
    }

    private final Verb action;
    private final String outcome;

    @Mixin
    private final ServerOptions server = new ServerOptions();

    @Parameters(
            arity = "0..1",
            paramLabel = "NAME",
            description = "A node or a worker, as 'sluice cluster status' shows it.")
    private String name = "";

    private OrderCommand(Verb action, String outcome) {
        this.action = action;
        this.outcome = outcome;
    }

    boolean needsName() {
        return true;
    }

    void beforehand(EngineClient client, String target) throws InterruptedException {}

    void afterwards(EngineClient client, String target, List<String> workers) throws InterruptedException {}

    @Override
    protected final void run() throws InterruptedException {
        String target = name.strip();
        if (target.isEmpty() && needsName()) {
            throw misuse("Missing required parameter: 'NAME'");
        }
        try (EngineClient client = server.connect()) {
            beforehand(client, target);
            if (target.isEmpty()) {
                return;
            }
            List<ControlResult> results = Maintenance.control(client, target, action);
            if (results.isEmpty()) {
                throw unknown(target);
            }
            for (ControlResult result : results) {
                if (!result.error().isEmpty()) {
                    throw new SluiceException(result.error());
                }
                out().println(result.worker() + ": " + (result.changed() ? outcome : "no change"));
            }
            out().flush();
            afterwards(
                    client, target, results.stream().map(ControlResult::worker).toList());
        }
    }

    private static SluiceException unknown(String target) {
        return new SluiceException(
                "no worker of '" + target + "' answers: see 'sluice cluster status'. A gateway is drained by SIGTERM");
    }
}
