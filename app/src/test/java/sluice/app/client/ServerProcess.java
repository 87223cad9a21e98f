package sluice.app.client;

import static org.assertj.core.api.Assertions.assertThat;

import cuzk.v1.AwaitProofRequest;
import cuzk.v1.AwaitProofResponse;
import cuzk.v1.GetMetricsRequest;
import cuzk.v1.ProvingEngineGrpc;
import cuzk.v1.ProvingEngineGrpc.ProvingEngineBlockingStub;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import sluice.app.Cli;
import sluice.app.node.ChildJvm;
import sluice.gateway.cuzk.Endpoint;
import sluice.gateway.cuzk.EngineClient;

/** {@code sluice serve} in a process of its own, proving on the CPU, with a client connected as Curio would. */
final class ServerProcess implements AutoCloseable {
    private static final Pattern LISTENING = Pattern.compile("listening on (\\S+)\\R");

    private final Path log;
    private final Process process;
    private final Endpoint endpoint;
    private final EngineClient client;

    /** Returns as soon as it listens, which is before it is warm. */
    ServerProcess(Path folder, String listen, String... circuits) throws Exception {
        this(folder, listen, List.of(), circuits);
    }

    ServerProcess(Path folder, String listen, List<String> flags, String... circuits) throws Exception {
        log = Files.createTempFile(folder, "serve", ".log");
        Path parameters = Stream.of(circuits).map(Cli::parameters).toList().getFirst();
        process = ChildJvm.sluice(Cli.words(
                        "serve",
                        "--set=canary.enabled=false",
                        flags,
                        "--listen=" + listen,
                        "--data-dir=" + folder.resolve("data"),
                        flags.stream().anyMatch(flag -> flag.startsWith("--params="))
                                ? List.of()
                                : "--params=" + parameters,
                        "--allow-test-params",
                        "--backend=cpu",
                        "--set=jobs.disk-reserve=0",
                        "--set=gpu.batch=1",
                        "--set=gpu.circuits=[" + String.join(",", circuits) + "]"))
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            eventually(() -> !process.isAlive()
                    || LISTENING.matcher(Files.readString(log)).find());
            Matcher address = LISTENING.matcher(Files.readString(log));
            assertThat(address.find()).as(Files.readString(log)).isTrue();
            endpoint = Endpoint.parse(address.group(1));
        } catch (Exception | AssertionError e) {
            kill();
            throw e;
        }
        client = EngineClient.plain(endpoint);
    }

    static void eventually(Callable<Boolean> condition) throws Exception {
        long deadline = System.nanoTime() + Duration.ofMinutes(3).toNanos();
        while (!condition.call()) {
            assertThat(System.nanoTime()).as("time spent waiting").isLessThan(deadline);
            Thread.sleep(50);
        }
    }

    String log() throws IOException {
        return Files.readString(log);
    }

    Endpoint endpoint() {
        return endpoint;
    }

    ProvingEngineBlockingStub engine() {
        return ProvingEngineGrpc.newBlockingStub(client.channel());
    }

    ProvingEngineGrpc.ProvingEngineFutureStub futures() {
        return ProvingEngineGrpc.newFutureStub(client.channel());
    }

    AwaitProofResponse await(String job) {
        return engine().awaitProof(AwaitProofRequest.newBuilder().setJobId(job).build());
    }

    String metrics() {
        return engine().getMetrics(GetMetricsRequest.getDefaultInstance()).getPrometheusText();
    }

    /** Sends SIGKILL. */
    void kill() {
        process.destroyForcibly().onExit().join();
    }

    @Override
    public void close() {
        client.close();
        kill();
    }
}
