package sluice.groth16.prover;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sluice.groth16.SampleProofs;
import sluice.groth16.blst.NativeMemory;
import sluice.groth16.params.ParameterFile;
import sluice.groth16.sample.SampleCircuits;
import sluice.groth16.sample.SampleCircuits.Sample;
import sluice.groth16.sample.SampleCircuits.Spec;
import sluice.groth16.shape.Witness;

class CpuMemoryTest {
    private final Sample sample = SampleCircuits.generate(new Spec(2, 4, 1, 0.5, 3, true), 1);
    private final Witness witness = sample.witness(1);

    /** Its slices end only with their loops, so every run has the same checkpoints. */
    @AutoClose
    private final CpuBackend backend = new CpuBackend(1, Duration.ofHours(1));

    private Path params;
    private long atStart;

    @BeforeEach
    void generate(@TempDir Path folder) {
        params = SampleProofs.generate(sample.shape(), 1, folder);
        atStart = NativeMemory.bytesInUse();
    }

    @Test
    void staysFlatOver200ProofsAndWithinTheFootprint() {
        try (LoadedCircuit circuit = SampleProofs.load(backend, sample.shape(), params)) {
            long loaded = NativeMemory.bytesInUse();
            assertThat(loaded).isGreaterThan(atStart);
            for (int proof = 0; proof < 200; proof++) {
                circuit.prove(
                        List.of(witness),
                        _ -> assertThat(NativeMemory.bytesInUse() - atStart).isLessThan(circuit.hostBytes()));

                assertThat(NativeMemory.bytesInUse()).isEqualTo(loaded);
            }
        }
        assertThat(NativeMemory.bytesInUse()).isEqualTo(atStart);
    }

    @Test
    void isFreedAfterACancelAtAnyCheckpoint() {
        AtomicInteger checkpoints = new AtomicInteger();
        loadAndProve(_ -> checkpoints.incrementAndGet());
        assertThat(checkpoints).hasValueGreaterThan(10);

        for (int last = 1; last <= checkpoints.get(); last++) {
            AtomicInteger left = new AtomicInteger(last);
            assertThatThrownBy(() -> loadAndProve(_ -> {
                        if (left.decrementAndGet() == 0) {
                            throw new CancellationException();
                        }
                    }))
                    .isInstanceOf(CancellationException.class);

            assertThat(NativeMemory.bytesInUse()).isEqualTo(atStart);
        }
    }

    @Test
    void aClosedCircuitRefusesToProve() {
        LoadedCircuit circuit = SampleProofs.load(backend, sample.shape(), params);
        circuit.close();

        assertThatThrownBy(() -> SampleProofs.prove(circuit, witness)).isInstanceOf(IllegalStateException.class);
    }

    private void loadAndProve(Checkpoint checkpoint) {
        try (ParameterFile file = ParameterFile.open(params);
                LoadedCircuit circuit = backend.load(sample.shape(), file, 0, checkpoint)) {
            circuit.prove(List.of(witness), checkpoint);
        }
    }
}
