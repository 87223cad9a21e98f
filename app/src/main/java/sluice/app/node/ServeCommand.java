package sluice.app.node;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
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

    @Option(
            names = "--http",
            paramLabel = "HOST:PORT",
            description = "The dashboard, or off (default: 127.0.0.1:9821).")
    void http(String address) {
        options.override("--http", "http.listen", address);
    }

    @Option(names = "--log-format", paramLabel = "FORMAT", description = "text (the default) or json.")
    void logFormat(String format) {
        options.override("--log-format", "log-format", format);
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

    @Option(
            names = "--roles",
            paramLabel = "ROLE,ROLE",
            description = "Any of gateway, coordinator, synth and gpu (default: all).")
    void roles(String roles) {
        options.override("--roles", "cluster.roles", List.of(roles.split(",", -1)));
    }

    @Option(names = "--bind", paramLabel = "HOST[:PORT]", description = "Where other nodes find this one (port 9822).")
    void bind(String address) {
        options.override("--bind", "cluster.bind", address);
    }

    @Option(names = "--join", paramLabel = "HOST[:PORT],...", description = "The cluster's coordinator nodes.")
    private List<String> join = new ArrayList<>();

    @Option(names = "--certificate", paramLabel = "FILE", description = "This node's file from 'sluice cluster init'.")
    void certificate(Path file) {
        options.override("--certificate", "cluster.certificate", file.toString());
    }

    @Option(names = "--plaintext", description = "Meet other nodes without TLS, and so trust the whole network.")
    void plaintext(boolean plaintext) {
        options.override("--plaintext", "cluster.plaintext", plaintext);
    }

    @Option(names = "--name", paramLabel = "NAME", description = "Unique in the cluster (default: the certificate's).")
    void name(String name) {
        options.override("--name", "cluster.name", name);
    }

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
        if (!join.isEmpty()) {
            options.override(
                    "--join", "cluster.join", List.of(String.join(",", join).split(",", -1)));
        }
        Settings settings = options.load(progress());
        settings.applyLogging();
        new Daemon(settings, wiring).serve();
    }
}
