package sluice.app.cluster;

import java.time.Duration;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import sluice.actors.model.Mode;
import sluice.actors.protocol.Action;
import sluice.actors.protocol.ControlResult;
import sluice.app.client.ServerOptions;
import sluice.gateway.cuzk.EngineClient;
import sluice.groth16.SluiceException;
import sluice.telemetry.view.ClusterReport;
import sluice.telemetry.view.ClusterReport.Worker;

/** An order to the workers of one node, or to one worker. It lasts until their process ends. */
abstract class OrderCommand extends sluice.app.cli.BaseCommand {
    @Command(name = "cordon", description = "Gives a node no new work but WinningPoSt.")
    static final class Cordon extends OrderCommand {
        Cordon() {
            super(Action.CORDON, "cordoned");
        }
    }

    @Command(name = "drain", description = "Gives a node no new work at all, and waits until it holds none.")
    static final class Drain extends OrderCommand {
        private static final Duration BETWEEN_LOOKS = Duration.ofMillis(500);

        @Option(names = "--no-wait", description = "Return as soon as the order is taken.")
        private boolean noWait;

        Drain() {
            super(Action.DRAIN, "draining");
        }

        @Override
        void afterwards(EngineClient client, String target) throws InterruptedException {
            if (!noWait) {
                while (draining(Maintenance.status(client).workersOf(target), target)) {
                    Thread.sleep(BETWEEN_LOOKS);
                }
                out().println(target + ": drained");
            }
        }

        private static boolean draining(List<Worker> workers, String name) {
            List<String> expected = List.of(ClusterReport.word(Mode.DRAINING), ClusterReport.word(Mode.DRAINED));
            if (workers.isEmpty()) {
                throw new SluiceException(name + " stopped answering before it had drained");
            }
            if (workers.stream().anyMatch(worker -> worker.held() > 0 && !expected.contains(worker.mode()))) {
                throw new SluiceException(name + " was resumed or restarted before it had drained");
            }
            return workers.stream().anyMatch(worker -> worker.held() > 0);
        }
    }

    @Command(name = "resume", description = "Undoes a cordon or a drain, or puts back a device that was set aside.")
    static final class Resume extends OrderCommand {
        Resume() {
            super(Action.RESUME, "resumed");
        }
    }

    private final Action action;
    private final String outcome;

    @Mixin
    private final ServerOptions server = new ServerOptions();

    @Parameters(paramLabel = "NAME", description = "A node or a worker, as 'sluice cluster status' shows it.")
    private String name = "";

    private OrderCommand(Action action, String outcome) {
        this.action = action;
        this.outcome = outcome;
    }

    void afterwards(EngineClient client, String target) throws InterruptedException {}

    @Override
    protected final void run() throws InterruptedException {
        String target = name.strip();
        try (EngineClient client = server.connect()) {
            List<ControlResult> results = Maintenance.control(client, target, action);
            if (results.isEmpty()) {
                throw new SluiceException("no worker of '" + target
                        + "' answers: see 'sluice cluster status'. A gateway is drained by SIGTERM");
            }
            for (ControlResult result : results) {
                if (!result.error().isEmpty()) {
                    throw new SluiceException(result.error());
                }
                out().println(result.worker() + ": " + (result.changed() ? outcome : "no change"));
            }
            out().flush();
            afterwards(client, target);
        }
    }
}
