package sluice.gpu.cuda;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Path;
import java.util.Optional;
import sluice.gpu.cuda.driver.CudaDevice;
import sluice.gpu.cuda.memory.Granularity;
import sluice.groth16.SluiceException;

/** The card that tests run on: the machine's first, or the emulator of native/emulator where there is no driver. */
public final class Cards {
    /** Small enough that a circuit of a few hundred rows has several chunks, passes and pieces. */
    public static final Granularity TINY = new Granularity(128 * 96, 300, 64, 4, 0);

    private static final int COMMAND_NOT_FOUND = 127;
    private static final boolean REAL = hasDriver();
    private static final Optional<String> OBSTACLE = REAL ? obstacleToCard() : loadEmulator();

    private Cards() {}

    /** Skips the test if there is neither. */
    public static CudaDevice any() {
        assumeTrue(OBSTACLE.isEmpty(), OBSTACLE::get);
        return CudaBackend.devices().getFirst();
    }

    /** Skips the test without a real card. */
    public static CudaDevice real() {
        assumeTrue(REAL, "no NVIDIA driver");
        return any();
    }

    private static boolean hasDriver() {
        try {
            var _ = SymbolLookup.libraryLookup("libcuda.so.1", Arena.global());
            return true;
        } catch (IllegalArgumentException e) {
            return false;
        }
    }

    private static Optional<String> obstacleToCard() {
        try {
            // Never closed: it keeps the card's context, which takes a second to make, from one test to the next.
            var _ = CudaBackend.open(0, 0);
            return Optional.empty();
        } catch (SluiceException e) {
            return Optional.of(e.getMessage());
        }
    }

    /** Once it is loaded, JCuda finds it under the driver's name. */
    private static Optional<String> loadEmulator() {
        try {
            Path script = Path.of(System.getProperty("sluice.root"), "native/emulator/build");
            Process build = new ProcessBuilder(script.toString())
                    .redirectErrorStream(true)
                    .start();
            String output = new String(build.getInputStream().readAllBytes(), UTF_8).strip();
            int status = build.onExit().join().exitValue();
            if (status == COMMAND_NOT_FOUND) {
                return Optional.of("no NVIDIA driver, and no C++ compiler for the emulator");
            }
            assertThat(status).as(output).isZero();
            System.load(output);
            System.setProperty("sluice.kernels", output);
            return Optional.empty();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
