package sluice.app.node;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import sluice.app.Cli;
import sluice.app.Signals;
import sluice.gateway.cuzk.Endpoint;
import sluice.gateway.cuzk.EngineClient;

/** One {@link RiggedServe} on the CPU, with its log, data and triggers in a folder. It can be started again. */
final class NodeProcess implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(5);
    /** Several of these share two cores, and most of their time goes on starting. */
    private static final List<String> FRUGAL = List.of(
            "-Xmx400m",
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            "-XX:+UnlockDiagnosticVMOptions",
            "-XX:-BytecodeVerificationRemote");

    final Path folder;
    final String address;

    private final List<String> command = new ArrayList<>();
    private Process process;
    private int starts;

    /** @param launcher a command that runs the rest of its command line, or nothing */
    NodeProcess(Path folder, List<String> launcher, Object... flags) throws IOException {
        this.folder = Files.createDirectories(folder);
        this.address = "unix://" + folder.resolve("grpc");
        List<String> java = ChildJvm.of(
                        RiggedServe.class.getName(),
                        Cli.words(
                                "serve",
                                "--listen=" + address,
                                "--data-dir=" + folder.resolve("data"),
                                "--params=" + Cli.parameters("wpost-2k"),
                                "--allow-test-params",
                                "--backend=cpu",
                                Cli.words(flags).stream().anyMatch(flag -> flag.startsWith("--http="))
                                        ? List.of()
                                        : "--http=off",
                                "--set=jobs.disk-reserve=0",
                                "--set=canary.enabled=false",
                                "--set=gpu.cpu-threads=1",
                                "--set=gpu.circuits=[wpost-2k]",
                                Cli.words(flags)))
                .command();
        int options = java.indexOf("-cp");
        command.addAll(Cli.words(
                launcher,
                java.subList(0, options),
                FRUGAL,
                "-D" + RiggedServe.FOLDER_PROPERTY + "=" + folder,
                java.subList(options, java.size())));
    }

    void start() throws IOException {
        starts++;
        process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(Redirect.appendTo(folder.resolve("log").toFile()))
                .start();
    }

    void awaitReady() throws Exception {
        awaitLog("Daemon: ready", starts);
    }

    String log() throws IOException {
        return Files.readString(folder.resolve("log"));
    }

    /** The match of that number, counting from 1 over all of its lives. */
    MatchResult awaitLog(String pattern, int number) throws Exception {
        Callable<List<MatchResult>> matches =
                () -> Pattern.compile(pattern).matcher(log()).results().toList();
        await("'" + pattern + "' in the log", () -> matches.call().size() >= number);
        return matches.call().get(number - 1);
    }

    /** If the condition never holds, or the node ends first, the failure shows the node's log. */
    void await(String what, Callable<Boolean> condition) throws Exception {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        for (boolean alive = true; !condition.call(); alive = process.isAlive()) {
            if (!alive || System.nanoTime() - deadline > 0) {
                throw new AssertionError("gave up waiting for " + what + ", at this node:\n" + log());
            }
            Thread.sleep(400);
        }
    }

    EngineClient connect() {
        return EngineClient.plain(Endpoint.parse(address));
    }

    Cli cluster(Object... arguments) {
        return Cli.run("cluster", Cli.words(arguments), "--addr", address);
    }

    JsonNode status() throws IOException {
        return cluster("status", "--json").json();
    }

    /** Until this many workers answer, and they, the gateways and the couriers hold nothing. */
    void awaitIdle(int workers) throws Exception {
        await("every flight counter to be zero", () -> {
            Cli answer = cluster("status", "--json");
            if (answer.exit() != 0) {
                return false; // It has yet to listen again.
            }
            JsonNode status = answer.json();
            return status.get("workers").size() == workers
                    && !status.get("coordinator").asText().isEmpty()
                    && status.findValues("in_flight").stream().allMatch(count -> count.asInt() == 0)
                    && status.findValues("held").stream().allMatch(count -> count.asInt() == 0);
        });
    }

    /** Lets go of what the node was holding. */
    void release() {
        List.of(Trigger.HOLD_PROOF, Trigger.HOLD_CHUNKS, Trigger.HOLDING).forEach(trigger -> trigger.clear(folder));
    }

    /** Such as STOP or CONT. */
    void signal(String name) throws Exception {
        Signals.send(name, process.pid());
    }

    /** Sends SIGTERM, and returns the exit status. */
    int stop() throws InterruptedException {
        process.destroy();
        return process.waitFor();
    }

    /** Sends SIGKILL. */
    @Override
    public void close() {
        if (process != null) {
            process.destroyForcibly().onExit().join();
        }
    }
}
