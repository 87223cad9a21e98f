package sluice.app.bench;

import java.util.function.Supplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import sluice.app.client.BatchCommand;
import sluice.app.client.DaemonStatusCommand;
import sluice.app.client.MetricsCommand;
import sluice.app.client.PreloadCommand;
import sluice.app.client.ServerOptions;
import sluice.app.client.SingleCommand;

@Command(
        name = "bench",
        description = "Measures this machine, or a running service.",
        subcommands = {
            FullCommand.class,
            SweepCommand.class,
            ParseCommand.class,
            SynthCommand.class,
            KernelsCommand.class,
            SingleCommand.class,
            BatchCommand.class,
            DaemonStatusCommand.class,
            MetricsCommand.class,
            PreloadCommand.class
        })
public final class BenchCommand implements Supplier<ServerOptions> {
    @Mixin
    private ServerOptions server = new ServerOptions();

    /** The flags given before the subcommand, which is where cuzk-bench takes them. */
    @Override
    public ServerOptions get() {
        return server;
    }
}
