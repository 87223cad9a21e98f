package sluice.app.node;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.RandomAccessFile;
import java.io.Writer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sluice.actors.model.WorkClass;
import sluice.app.cli.Progress;
import sluice.app.config.Settings;
import sluice.app.config.SettingsOptions;
import sluice.gpu.CircuitSource;
import sluice.gpu.GpuSettings;
import sluice.gpu.cuda.driver.CudaDevice;
import sluice.groth16.params.ParameterFile;
import sluice.groth16.params.ParameterFile.Section;
import sluice.groth16.shape.Shape;
import sluice.groth16.shape.WitnessLayout;

/** The circuits have about the sizes of the two PoSts for 32 GiB sectors, shrunk 16 times, as are cards and budgets. */
class HostSharesTest {
    private static final long GIB = (1L << 30) / 16;
    private static final String WINDOW = "wpost-32g";
    private static final String WINNING = "winning-32g";
    private static final Map<String, Integer> VARIABLES = Map.of(WINDOW, 125_000_000 / 16, WINNING, 370_000 / 16);
    private static final long WINDOW_WITNESS = GIB / 14;

    /** What WindowPoSt keeps on the host beside a 16 GB card. */
    private static final long STREAMED = 44 * GIB;

    @TempDir
    Path folder;

    private Settings settings;

    @BeforeEach
    void makeSparseFiles() throws IOException {
        for (var circuit : VARIABLES.entrySet()) {
            int variables = circuit.getValue();
            List<Integer> counts = List.of(
                    2 * Integer.highestOneBit(variables) - 1, variables, variables, variables / 2, variables / 2);
            try (var file =
                    new RandomAccessFile(folder.resolve(circuit.getKey()).toFile(), "rw")) {
                file.seek(864);
                file.writeInt(1);
                file.seek(file.getFilePointer() + 96);
                for (Section section : Section.values()) {
                    file.writeInt(counts.get(section.ordinal()));
                    file.seek(file.getFilePointer() + (long) counts.get(section.ordinal()) * section.pointBytes());
                }
                file.setLength(file.getFilePointer());
            }
        }
        settings = new SettingsOptions()
                .load(new Progress(new PrintWriter(Writer.nullWriter())))
                .with("memory.witnesses", 6 * GIB)
                .with("memory.budget", 66 * GIB);
    }

    @Test
    void aDisplayCardLeavesWindowPostToTheGoodOne() {
        List<GpuSettings> shares = shares(3, 15);

        assertThat(shares.getLast().hostBytes()).isGreaterThan(STREAMED);
        assertThat(shares.getLast().slotBytes()).isGreaterThan(WINDOW_WITNESS);
        assertThat(shares.getFirst().slotBytes()).isGreaterThan(4L * VARIABLES.get(WINNING) * 32);
    }

    @Test
    void aCardThatHoldsEverythingLeavesTheHostToOneThatStreams() {
        assertThat(shares(140, 15).getLast().hostBytes()).isGreaterThan(STREAMED);
    }

    @Test
    void cardsThatStreamOneCircuitCountItOnce() {
        assertThat(overlappingShares(15, 15, 15, 15)).allMatch(share -> share.hostBytes() > STREAMED);
    }

    /** Each streams 37 of the circuit's 46 GiB, but on unlike buses they keep different parts. */
    @Test
    void aSharedCopyCountsWhatAnyOfItsCardsMayStream() {
        settings = settings.with("memory.budget", 48 * GIB);

        assertThat(overlappingShares(24, 24).stream()
                        .mapToLong(GpuSettings::hostBytes)
                        .sum())
                .isLessThanOrEqualTo(42 * GIB);
    }

    /** Each sets 8 GiB aside that it cannot share. */
    @Test
    void ofThreeSmallCardsThatCannotAllBeServedOneIs() {
        assertThat(shares(9, 9, 9).getFirst().hostBytes()).isGreaterThan(STREAMED + 6 * GIB);
    }

    /** The circuit alone would have room for both vectors. */
    @Test
    void cardsThatJustMissTheFasterPlanCountWhatEachSetsAside() {
        assertThat(shares(14, 14, 14, 14).getFirst().hostBytes()).isGreaterThan(STREAMED);
    }

    @Test
    void aCardNeedsNothingForCircuitsThatItMayNotServe() {
        settings = settings.with("gpu.per-device", List.of(Map.of("device", 0, "circuits", List.of(WINNING))));

        assertThat(shares(15, 15).getLast().hostBytes()).isGreaterThan(STREAMED);
    }

    private List<GpuSettings> shares(int... usableGib) {
        List<GpuSettings> shares = overlappingShares(usableGib);
        assertThat(shares.stream().mapToLong(GpuSettings::hostBytes).sum())
                .isBetween(60 * GIB - usableGib.length, 60 * GIB);
        return shares;
    }

    /** They may add up to more than the budget, where cards share a copy. */
    private List<GpuSettings> overlappingShares(int... usableGib) {
        List<DeviceSpec> cards = IntStream.range(0, usableGib.length)
                .<DeviceSpec>mapToObj(i ->
                        new DeviceSpec.Card(new CudaDevice(i, "card", usableGib[i] * GIB + (768 << 20), 86), 0))
                .toList();
        List<GpuSettings> shares = HostShares.of(settings, cards, new Sparse(folder));
        assertThat(shares).allMatch(share -> share.hostBytes() <= 60 * GIB);
        assertThat(shares.stream().mapToLong(GpuSettings::slotBytes).sum()).isBetween(6 * GIB - cards.size(), 6 * GIB);
        return shares;
    }

    private record Sparse(Path folder) implements CircuitSource {
        @Override
        public List<String> circuits() {
            return List.of(WINDOW, WINNING);
        }

        @Override
        public WorkClass work(String circuit) {
            return circuit.equals(WINDOW) ? WorkClass.WINDOW : WorkClass.WINNING;
        }

        @Override
        public String keyId(String circuit) {
            return circuit;
        }

        @Override
        public String version(String circuit) {
            return "1";
        }

        @Override
        public String preparedVersion(String circuit) {
            return "";
        }

        @Override
        public WitnessLayout layout(String circuit) {
            int variables = VARIABLES.get(circuit);
            return new WitnessLayout(1, variables, circuit.equals(WINDOW) ? variables / 74 : variables);
        }

        @Override
        public Shape shape(String circuit) {
            throw new AssertionError("recording a shape would delay the start");
        }

        @Override
        public ParameterFile parameters(String circuit) {
            return ParameterFile.open(folder.resolve(circuit));
        }
    }
}
