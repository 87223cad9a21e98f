package sluice.gpu;

import static org.assertj.core.api.Assertions.assertThat;
import static sluice.gpu.Rig.failure;
import static sluice.gpu.Rig.proved;
import static sluice.gpu.ToyCircuits.POREP;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Set;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import sluice.actors.attempts.Diagnosis.Cause;
import sluice.actors.model.Mode;
import sluice.actors.protocol.Status.FinalizerStatus;
import sluice.gpu.cuda.Cards;
import sluice.gpu.cuda.CudaBackend;
import sluice.groth16.params.GeneratorMultiplier;
import sluice.groth16.params.ParameterFile;
import sluice.groth16.params.PreparedFile;
import sluice.groth16.params.PreparedGenerator;
import sluice.groth16.params.Shifts;
import sluice.groth16.prover.CpuBackend;

/** Prepared files with wrong points, on the real kernels. */
class PreparedTrialTest extends RigTest {
    private static final int POINT = 96;

    private final Warnings warnings = new Warnings();

    enum Damage {
        FLIPPED_BIT(bytes -> bytes[bytes.length - 5] ^= 1),
        /** Every point is on the curve, and in the group. */
        POINTS_OUT_OF_PLACE(bytes -> System.arraycopy(
                Arrays.copyOf(bytes, bytes.length),
                bytes.length - 9 * POINT,
                bytes,
                bytes.length - 8 * POINT,
                8 * POINT));

        @SuppressWarnings("ImmutableEnumChecker")
        final Consumer<byte[]> apply;

        Damage(Consumer<byte[]> apply) {
            this.apply = apply;
        }
    }

    @AfterEach
    void tidy() throws IOException {
        warnings.close();
        Files.deleteIfExists(file());
    }

    @ParameterizedTest
    @EnumSource
    void damageCostsOnlySpeedAndIsSaidOnceUntilTheFileChanges(Damage damage) throws IOException {
        prepare();
        byte[] bytes = Files.readAllBytes(file());
        damage.apply.accept(bytes);
        Files.write(file(), bytes);
        start();

        proved(rig.submit(POREP, 3));
        rig.admin().evict(POREP).join();
        proved(rig.submit(POREP, 1));

        assertThat(warnings.loads().getLast()).doesNotContain("prepared");
        assertThat(warnings.lines()).singleElement().asString().contains(file().toString(), "params prepare");
        assertThat(rig.statuses(FinalizerStatus.class).getFirst().rejected()).isZero();
        assertThat(rig.gpu().offer().mode()).isEqualTo(Mode.SERVING);
        assertThat(file()).hasBinaryContent(bytes);

        prepare();
        proved(rig.submit(POREP, 1));
        assertThat(warnings.loads().getLast()).contains("prepared");
    }

    @Test
    void aFalseWitnessDoesNotCondemnASoundFile() {
        prepare();
        start();

        rig.samples.spoilsWitnesses = true;
        failure(Cause.PAIRING, rig.submit(POREP, 1));
        rig.samples.spoilsWitnesses = false;
        proved(rig.submit(POREP, 1));
        proved(rig.submit(POREP, 1));

        assertThat(warnings.loads()).map(line -> line.contains("prepared")).containsExactly(true, false, true);
        assertThat(warnings.lines()).isEmpty();
    }

    private void start() {
        CudaBackend cuda = CudaBackend.open(Cards.any().ordinal(), 0);
        rig.afterClosing(cuda::close);
        GpuSettings settings = GpuSettings.defaults().withCircuits(Set.of(POREP));
        rig.oneBoxWith(runtime -> new GpuWorker(runtime, "gpu0", cuda, rig.samples, settings, rig.faults::add));
    }

    private void prepare() {
        try (var cpu = new CpuBackend(1);
                GeneratorMultiplier multiplier = cpu.generatorMultiplier();
                ParameterFile parameters = rig.samples.parameters(POREP)) {
            PreparedGenerator.generate(
                    rig.samples.shape(POREP),
                    Shifts.ofBits(rig.samples.shape(POREP)),
                    ToyCircuits.SEED,
                    parameters,
                    multiplier,
                    _ -> {});
        }
    }

    private Path file() {
        return PreparedFile.beside(rig.samples.file(POREP));
    }
}
