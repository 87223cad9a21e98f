package sluice.app.node;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import sluice.app.config.Settings;
import sluice.gateway.cuzk.ProverPool;

/** When a stopping gateway closes its port. */
@Timeout(120)
class SteppingAsideTest {
    @TempDir
    Path folder;

    private void listen(String stepAside, Consumer<Listener> test) throws IOException {
        Settings settings = WarmUpTest.settings(
                folder, "--listen=unix://" + folder.resolve("grpc"), "--set=cluster.step-aside=" + stepAside);
        try (var node = new NodeAssembly("local", settings, Wiring.PLAIN)) {
            node.addGateway(settings.service().jobs());
            try (var listener = new Listener(settings, node.service(), ProverPool.NONE, node.router(), List.of())) {
                test.accept(listener);
            }
        }
    }

    private boolean listensAfter(Listener listener, boolean anotherIsReady) {
        listener.windDown(anotherIsReady);
        return Files.exists(folder.resolve("grpc"));
    }

    @Test
    void onlyForAsLongAsAnotherGatewayIsReady() throws IOException {
        listen("10s", listener -> {
            assertThat(listensAfter(listener, false)).isTrue();
            assertThat(listensAfter(listener, true)).isFalse();
            assertThat(listensAfter(listener, false)).isTrue();
        });
    }

    @Test
    void neverWhereCurioHasNoOtherAddress() throws IOException {
        listen("auto", listener -> assertThat(listensAfter(listener, true)).isTrue());
    }
}
