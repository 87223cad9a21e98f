package sluice.app.node;

import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import sluice.app.cli.BaseCommand;
import sluice.app.config.NodeOptions;
import sluice.app.config.Settings;

@Command(
        name = "serve",
        description =
                "Runs a node that Curio can use in place of cuzk. SIGTERM drains it, and a second stops it at once.")
public final class ServeCommand extends BaseCommand {
    @Mixin
    private final NodeOptions options = new NodeOptions();

    @Option(names = DeviceProcess.FLAG, hidden = true)
    private boolean supervised;

    private final Wiring wiring;

    public ServeCommand() {
        this(Wiring.PLAIN);
    }

    ServeCommand(Wiring wiring) {
        this.wiring = wiring;
    }

    @Override
    protected void run() throws IOException {
        if (supervised) {
            DeviceProcess.run(wiring);
            return;
        }
        Settings settings = options.load(progress());
        settings.applyLogging();
        new Daemon(settings, wiring).serve();
    }
}
