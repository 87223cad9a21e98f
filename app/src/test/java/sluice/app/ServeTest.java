package sluice.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import sluice.app.node.ChildJvm;

class ServeTest {
    @TempDir
    Path folder;

    @Tag("slow")
    @Test
    @Timeout(value = 5, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void answersTheCallsThatItHoldsBeforeItStops() throws Exception {
        String address = "unix://" + folder.resolve("sluice.sock");
        Process node = ChildJvm.sluice(Cli.words(
                        "serve",
                        "--params",
                        Cli.parameters("wpost-2k"),
                        "--allow-test-params",
                        "--backend=cpu",
                        "--data-dir",
                        folder.resolve("data"),
                        "--listen",
                        address))
                .redirectErrorStream(true)
                .start();
        try (BufferedReader log = node.inputReader()) {
            awaitLine(log, "listening on " + address);
            var request = Cli.officialRequest("wpost-2k-v1_2-multi");
            var call = CompletableFuture.supplyAsync(() -> Cli.run("bench", "--addr", address, "single", request));
            while (!call.isDone()
                    && !Cli.run("bench", "--addr", address, "status").out().contains("Queues:")) {
                Thread.sleep(50);
            }

            node.toHandle().destroy(); // SIGTERM. Process.destroy would also close the log.

            assertThat(call.join().succeeds().out()).contains("576 bytes");
            awaitLine(log, "stopping, with 0 jobs left");
            assertThat(node.waitFor()).isZero();
        } finally {
            node.destroyForcibly();
        }
    }

    private static void awaitLine(BufferedReader log, String part) throws IOException {
        var seen = new StringBuilder();
        for (String line = log.readLine(); line != null; line = log.readLine()) {
            if (line.contains(part)) {
                return;
            }
            seen.append(line).append('\n');
        }
        throw new AssertionError("the node ended without saying '" + part + "':\n" + seen);
    }
}
