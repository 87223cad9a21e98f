package sluice.app.node;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import java.io.IOException;
import java.nio.file.Path;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import sluice.app.cli.Action;
import sluice.app.config.DeviceOptions;
import sluice.app.config.Settings;

@Command(name = "serve", description = "Runs a node that Curio can use in place of cuzk. SIGTERM drains it.")
public final class ServeCommand extends Action {
    @Mixin
    private final DeviceOptions options = new DeviceOptions();

    @Option(
            names = {"-l", "--listen"},
            paramLabel = "ADDRESS",
            description = "host:port or unix://path (default: 127.0.0.1:9820).")
    void listen(String address) {
        options.override("--listen", "grpc.listen", address);
    }

    @Option(names = "--data-dir", paramLabel = "DIR", description = "Keeps jobs (default: ~/.local/state/sluice).")
    void dataDir(Path folder) {
        options.override("--data-dir", "data-dir", folder.toString());
    }

    @Option(names = "--allow-test-params", description = "Accept parameters whose proofs would fail on chain.")
    void allowTestParams(boolean allow) {
        options.override("--allow-test-params", "params.allow-test", allow);
    }

    @Option(
            names = "--log-level",
            paramLabel = "LEVEL",
            description = "error, warn, info (the default), debug or trace.")
    void logLevel(String level) {
        options.override("--log-level", "log-level", level);
    }

    @Override
    protected void run() throws IOException {
        Settings settings = options.load(progress());
        var logs = (LoggerContext) LoggerFactory.getILoggerFactory();
        logs.getLogger("sluice").setLevel(Level.toLevel(settings.logLevel().name()));
        new Daemon(settings).serve();
    }
}
