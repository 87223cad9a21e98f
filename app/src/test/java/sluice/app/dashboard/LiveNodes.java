package sluice.app.dashboard;

import static org.assertj.core.api.Assertions.assertThat;
import static sluice.dashboard.Browser.eventually;

import cuzk.v1.AwaitProofRequest;
import cuzk.v1.AwaitProofResponse;
import cuzk.v1.ProvingEngineGrpc;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import sluice.app.Cli;
import sluice.app.node.ChildJvm;
import sluice.filecoin.request.ProofRequest;
import sluice.gateway.cuzk.Endpoint;
import sluice.gateway.cuzk.EngineClient;

/** Processes of {@code sluice serve} that prove on the CPU, each with its data and its log in one folder. */
final class LiveNodes implements AutoCloseable {
    private final Path folder;
    private final List<String> circuits;
    private final Map<String, Process> processes = new HashMap<>();
    private final List<ProcessHandle> orphans = new ArrayList<>();

    LiveNodes(Path folder, String... circuits) {
        this.folder = folder;
        this.circuits = List.of(circuits);
    }

    void serve(String name, String... flags) throws IOException {
        ProcessBuilder node = ChildJvm.sluice(Cli.words(
                "serve",
                List.of(flags),
                "--name=" + name,
                "--listen=127.0.0.1:0",
                "--data-dir=" + folder.resolve(name),
                "--params=" + circuits.stream().map(Cli::parameters).toList().getFirst(),
                "--allow-test-params",
                "--backend=cpu",
                "--set=jobs.disk-reserve=0",
                "--set=protocol.silence=20s",
                "--set=gpu.batch=1",
                "--set=gpu.circuits=" + circuits));
        node.command().add(1, "-XX:TieredStopAtLevel=1");
        processes.put(
                name,
                node.redirectErrorStream(true)
                        .redirectOutput(log(name).toFile())
                        .start());
    }

    /** As a service manager does. */
    void stop(String name) {
        processes.get(name).destroy();
    }

    void kill(String name) {
        Process process = processes.get(name);
        orphans.addAll(process.descendants().toList());
        process.destroyForcibly().onExit().join();
    }

    /** The flag with which another node joins this one. */
    String join(String name) throws IOException {
        return "--join=" + logged(name, name + " is up at ([\\d.:]+),");
    }

    URI page(String name) throws IOException {
        return URI.create(logged(name, "dashboard at (\\S+)"));
    }

    /** Gives the job's id. */
    String submit(String gateway, String id, ProofRequest request) throws IOException {
        try (EngineClient client = client(gateway)) {
            return ProvingEngineGrpc.newBlockingStub(client.channel())
                    .submitProof(EngineClient.message(request).toBuilder()
                            .setRequestId(id)
                            .build())
                    .getJobId();
        }
    }

    AwaitProofResponse await(String gateway, String job) throws IOException {
        try (EngineClient client = client(gateway)) {
            return ProvingEngineGrpc.newBlockingStub(client.channel())
                    .awaitProof(AwaitProofRequest.newBuilder().setJobId(job).build());
        }
    }

    /** Waits for a line of a node's log, and returns the pattern's group. */
    String logged(String name, String regex) throws IOException {
        eventually(() -> assertThat(Files.readString(log(name))).containsPattern(regex));
        return Pattern.compile(regex)
                .matcher(Files.readString(log(name)))
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
    }

    @Override
    public void close() {
        processes.keySet().forEach(this::kill);
        orphans.forEach(ProcessHandle::destroyForcibly);
    }

    private EngineClient client(String gateway) throws IOException {
        return EngineClient.plain(Endpoint.parse(logged(gateway, "listening on (\\S+)\\R")));
    }

    private Path log(String name) {
        return folder.resolve(name + ".log");
    }
}
