package sluice.gpu.cuda.driver;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static sluice.gpu.cuda.driver.HostPins.PIECE_BYTES;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import jcuda.driver.CUresult;
import jcuda.driver.JCudaDriver;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import sluice.gpu.Warnings;
import sluice.gpu.cuda.Cards;
import sluice.gpu.cuda.Case;
import sluice.gpu.cuda.CudaBackend;
import sluice.gpu.cuda.OnCard;
import sluice.groth16.SluiceException;
import sluice.groth16.prover.Backend;
import sluice.groth16.prover.Checkpoint;
import sluice.groth16.prover.CpuBackend;
import sluice.groth16.prover.LoadedCircuit;
import sluice.groth16.sample.SampleCircuits.Spec;
import sluice.groth16.shape.Witness;

/** Drivers, cards and kernels other than the best. */
class DriverTest {
    private static final String PIN_DRILL = "sluice.cuda.pin-limit-mib";

    private final Deque<Runnable> undo = new ArrayDeque<>();

    @TempDir
    Path folder;

    @AfterEach
    void restoreTheDriver() {
        undo.forEach(Runnable::run);
    }

    /** The emulator refuses to pin this pool in one call. With the drill, its second half stays pageable. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aLargePoolIsPinnedInPiecesAndCopiedAcrossTheirBorders(boolean drill) {
        if (drill) {
            System.setProperty(PIN_DRILL, "1536");
            undo.push(() -> System.clearProperty(PIN_DRILL));
        }
        try (OnCard card = OnCard.open(Cards.any())) {
            MemorySegment pool = fromABorder(card.owner(), 3 * PIECE_BYTES);
            try (Backend.Pin pin = card.gpu().pin(pool)) {
                assertThat(pin.bytes()).isEqualTo(drill ? PIECE_BYTES : pool.byteSize());
                MemorySegment out = pool.asSlice(PIECE_BYTES - 800, 8000);
                MemorySegment back = pool.asSlice(2 * PIECE_BYTES - 4000, 8000);
                for (int i = 0; i < 1000; i++) {
                    out.setAtIndex(JAVA_LONG, i, i + 1);
                }
                card.gpu().download(back, card.upload(out));
                assertThat(back.toArray(JAVA_LONG)).isEqualTo(out.toArray(JAVA_LONG));
            }
        }
    }

    @Test
    void theEmulatorRefusesACopyThatLeavesItsPin() {
        emulate("pin_limit", PIECE_BYTES);
        try (OnCard card = OnCard.open(Cards.any())) {
            MemorySegment pool = card.owner().pin(fromABorder(card.owner(), 2 * PIECE_BYTES));
            long target = card.heap().allocate(card.owner(), 16);
            assertThat(JCudaDriver.cuMemcpyHtoDAsync(
                            Address.of(target), Address.of(pool.asSlice(PIECE_BYTES - 8)), 16, null))
                    .isEqualTo(CUresult.CUDA_ERROR_INVALID_VALUE);
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {1 << 20, 0})
    void provingGoesOnWithOneWarningWhenPinsAreRefused(long largestPin) {
        emulate("largest_pin", largestPin);
        long pinnedBefore = variable("pinned_bytes").get(JAVA_LONG, 0);
        try (var warnings = new Warnings();
                var cpu = new CpuBackend(1);
                var cuda = new CudaBackend(Cards.any(), 0, Cards.TINY);
                OnCard card = OnCard.open(Cards.any())) {
            Case sample = Case.of(Spec.SMALL, 1, cpu, folder);
            Witness witness = sample.witnesses().getFirst();
            MemorySegment pool = fromABorder(card.owner(), 2 * PIECE_BYTES).asSlice(PIECE_BYTES - 4096);
            MemorySegment slot =
                    pool.asSlice(4096 - 64, witness.bytes().byteSize()).copyFrom(witness.bytes());
            try (Backend.Pin pin = cuda.pin(pool);
                    LoadedCircuit circuit = sample.loadOn(cuda, Long.MAX_VALUE)) {
                assertThat(pin.bytes()).isEqualTo(Math.min(largestPin, 4096));
                assertThat(Case.hex(circuit.prove(List.of(new Witness(witness.layout(), slot)), Checkpoint.NONE)))
                        .isEqualTo(sample.expected());
            }
            assertThat(warnings.lines()).singleElement().asString().contains("would not pin host memory");
        }
        assertThat(variable("pinned_bytes").get(JAVA_LONG, 0)).isEqualTo(pinnedBefore);
    }

    @Test
    void anOldDriverIsNamed() {
        emulate("driver_version", 11_080);
        assertThatThrownBy(CudaBackend::devices)
                .hasMessage("the NVIDIA driver is for CUDA 11.8, and Sluice needs 12.0 (driver 525) or later");
    }

    @Test
    void anOldCardIsNamed() {
        emulate("capability", 61);
        assertThatThrownBy(() -> CudaBackend.open(0, 0))
                .hasMessageStartingWith("CUDA device 0 cannot be used: its compute capability is 6.1");
    }

    @Test
    void kernelsForAnotherCardAreNoDeviceFault() {
        emulate("has_kernels", 0);
        assertThatThrownBy(() -> CudaBackend.open(0, 0))
                .isExactlyInstanceOf(SluiceException.class)
                .hasMessageContaining("not built for compute capability 8.6 and a CUDA 12.0 driver");
    }

    /** Its pages cost nothing until they are touched. */
    private static MemorySegment fromABorder(Resources owner, long bytes) {
        MemorySegment padded = owner.hostMemory(bytes + PIECE_BYTES);
        return padded.asSlice(Math.floorMod(-padded.address(), PIECE_BYTES), bytes);
    }

    private void emulate(String name, long value) {
        MemorySegment variable = variable(name);
        long before = variable.get(JAVA_LONG, 0);
        variable.set(JAVA_LONG, 0, value);
        undo.push(() -> variable.set(JAVA_LONG, 0, before));
    }

    /** Skips the test on a real card. */
    private static MemorySegment variable(String name) {
        var _ = Cards.any();
        var symbol = SymbolLookup.libraryLookup("libcuda.so.1", Arena.global()).find("emulated_" + name);
        assumeTrue(symbol.isPresent(), "only the emulator can stand for another machine");
        return symbol.orElseThrow().reinterpret(Long.BYTES);
    }
}
