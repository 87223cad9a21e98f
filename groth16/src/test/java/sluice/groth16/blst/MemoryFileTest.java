package sluice.groth16.blst;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class MemoryFileTest {
    private final String name = UUID.randomUUID().toString();

    /** Holds a file for the tests, until it is ended. */
    static final class Holder {
        private Holder() {}

        static void main(String[] arguments) throws IOException {
            Files.writeString(MemoryFile.shared(arguments[0]).path(), "bases");
            System.out.println();
            var _ = System.in.read();
        }
    }

    @Test
    void aFileOutlivesTheProcessThatMadeItAndGoesWithItsLastHolder() throws IOException {
        Process other = new ProcessBuilder(
                        ProcessHandle.current().info().command().orElseThrow(),
                        "--enable-native-access=ALL-UNNAMED",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Holder.class.getName(),
                        name)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        try {
            assertThat(other.getInputStream().read()).isEqualTo('\n');
            try (MemoryFile second = MemoryFile.shared(name);
                    MemoryFile unrelated = MemoryFile.shared(name + "2")) {
                other.destroyForcibly().onExit().join();
                try (MemoryFile third = MemoryFile.shared(name)) {
                    assertThat(third.path()).hasContent("bases");
                }
                assertThat(second.path()).hasContent("bases");
                assertThat(unrelated.path()).isEmptyFile();
            }
        } finally {
            other.destroyForcibly();
        }
        try (MemoryFile later = MemoryFile.shared(name)) {
            assertThat(later.path()).isEmptyFile();
        }
    }
}
