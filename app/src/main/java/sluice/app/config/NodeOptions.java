package sluice.app.config;

import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Option;

/** The flags of {@code serve}. The commands that check a node's settings take them too. */
public final class NodeOptions extends DeviceOptions {
    @Option(
            names = {"-l", "--listen"},
            paramLabel = "ADDRESS",
            description = "host:port or unix://path (default: 127.0.0.1:9820).")
    void listen(String address) {
        override("--listen", "grpc.listen", address);
    }

    @Option(names = "--upstream", paramLabel = "ADDRESS", description = "Stand in front of this cuzk daemon.")
    void upstream(String address) {
        override("--upstream", "upstream.address", address);
    }

    @Option(
            names = "--route",
            paramLabel = "[KIND=]ROUTE,...",
            description = "With --upstream: upstream, mirror (the default), fallback or local.")
    void route(List<String> changes) {
        override("--route", "upstream.routes", List.copyOf(changes));
    }

    @Option(
            names = "--http",
            paramLabel = "HOST:PORT",
            description = "The dashboard, or off (default: 127.0.0.1:9821).")
    void http(String address) {
        override("--http", "http.listen", address);
    }

    @Option(
            names = "--lotus-listen",
            paramLabel = "HOST:PORT",
            description = "Work for the lotus-miner in MINER_API_INFO, which calls this address.")
    void lotusListen(String address) {
        override("--lotus-listen", "lotus.listen", address);
    }

    @Option(
            names = "--lotus-tasks",
            paramLabel = "TASK,TASK",
            description = "Any of c2, pr2, wpost and winning (default: c2,pr2).")
    void lotusTasks(String tasks) {
        override("--lotus-tasks", "lotus.tasks", List.of(tasks.split(",", -1)));
    }

    @Option(
            names = "--chain-miners",
            paramLabel = "ID,ID",
            description = "Follow these miners' deadlines on the Lotus daemon in FULLNODE_API_INFO.")
    void chainMiners(String miners) {
        override("--chain-miners", "chain.miners", List.of(miners.split(",", -1)));
    }

    @Option(names = "--log-format", paramLabel = "FORMAT", description = "text (the default) or json.")
    void logFormat(String format) {
        override("--log-format", "log-format", format);
    }

    @Option(names = "--data-dir", paramLabel = "DIR", description = "Keeps jobs (default: ~/.local/state/sluice).")
    void dataDir(Path folder) {
        override("--data-dir", "data-dir", folder.toString());
    }

    @Option(names = "--allow-test-params", description = "Accept parameters whose proofs would fail on chain.")
    void allowTestParams(boolean allow) {
        override("--allow-test-params", "params.allow-test", allow);
    }

    @Option(
            names = "--log-level",
            paramLabel = "LEVEL",
            description = "error, warn, info (the default), debug or trace.")
    void logLevel(String level) {
        override("--log-level", "log-level", level);
    }

    @Option(
            names = "--roles",
            paramLabel = "ROLE,ROLE",
            description = "Any of gateway, coordinator, synth and gpu (default: all).")
    void roles(String roles) {
        override("--roles", "cluster.roles", List.of(roles.split(",", -1)));
    }

    @Option(names = "--bind", paramLabel = "HOST[:PORT]", description = "Where other nodes find this one (port 9822).")
    void bind(String address) {
        override("--bind", "cluster.bind", address);
    }

    @Option(names = "--join", paramLabel = "HOST[:PORT],...", description = "The cluster's coordinator nodes.")
    void join(List<String> lists) {
        override("--join", "cluster.join", List.of(String.join(",", lists).split(",", -1)));
    }

    @Option(names = "--certificate", paramLabel = "FILE", description = "This node's file from 'sluice cluster init'.")
    void certificate(Path file) {
        override("--certificate", "cluster.certificate", file.toString());
    }

    @Option(names = "--plaintext", description = "Meet other nodes without TLS, and so trust the whole network.")
    void plaintext(boolean plaintext) {
        override("--plaintext", "cluster.plaintext", plaintext);
    }

    @Option(names = "--name", paramLabel = "NAME", description = "Unique in the cluster (default: the certificate's).")
    void name(String name) {
        override("--name", "cluster.name", name);
    }
}
