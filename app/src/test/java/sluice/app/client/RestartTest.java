package sluice.app.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static sluice.app.client.ServerProcess.eventually;

import cuzk.v1.GetStatusRequest;
import cuzk.v1.ProvingEngineGrpc;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import sluice.app.Cli;
import sluice.app.node.ChildJvm;
import sluice.gateway.cuzk.Endpoint;
import sluice.gateway.cuzk.EngineClient;

/** A shell stands in for systemd: it keeps the socket, and runs one node after another on it. */
class RestartTest {
    private static final Path ACTIVATOR = Path.of("/usr/bin/systemd-socket-activate");

    @TempDir
    Path folder;

    @Tag("slow")
    @Test
    @Timeout(value = 5, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void noCallFailsWhileOneNodeHandsItsSocketToTheNext() throws Exception {
        assumeTrue(Files.isExecutable(ACTIVATOR), "systemd is not installed");
        Path socket = folder.resolve("sluice.sock");
        Path log = folder.resolve("log");
        var address = new Endpoint.Unix(socket);
        ProcessBuilder twice = ChildJvm.sluice(Cli.words(
                List.of("serve", "--allow-test-params", "--backend=cpu", "--set=jobs.disk-reserve=0"),
                List.of("--params", Cli.parameters("wpost-2k"), "--data-dir", folder.resolve("data"))));
        twice.command()
                .addAll(
                        0,
                        Cli.words(
                                List.of(ACTIVATOR, "--inetd", "--listen", socket, "--setenv=SLUICE_CACHE_DIR"),
                                List.of("sh", "-c", "\"$@\" && \"$@\"; exit", "sh")));
        Process keeper = twice.redirectError(log.toFile()).start();
        try (var curio = EngineClient.plain(address)) {
            eventually(() -> Files.exists(socket) && Files.readString(log).contains("Listening on"));
            var engine = ProvingEngineGrpc.newBlockingStub(curio.channel());
            var request = Cli.officialRequest("wpost-2k-v1_2-multi");
            var held = CompletableFuture.supplyAsync(() -> Cli.run("bench", "--addr", address, "single", request));
            eventually(() -> held.isDone()
                    || engine.getStatus(GetStatusRequest.getDefaultInstance()).getQueuesCount() > 0);

            keeper.children().forEach(ProcessHandle::destroy);

            // Each call throws if it is refused or cut off. Only the second node has completed nothing.
            eventually(() -> {
                boolean wasAnswered = held.isDone();
                var status = engine.getStatus(GetStatusRequest.getDefaultInstance());
                return wasAnswered && status.getTotalProofsCompleted() == 0;
            });
            assertThat(held.join().succeeds().out()).contains("576 bytes");
            assertThat(Files.readString(log)).containsSubsequence("listening on " + address, "0 jobs left");
        } finally {
            Stream.concat(Stream.of(keeper.toHandle()), keeper.descendants())
                    .toList()
                    .forEach(ProcessHandle::destroyForcibly);
        }
    }
}
