package sluice.groth16.params;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;
import sluice.groth16.Workers;
import sluice.groth16.curve.Curve;
import sluice.groth16.curve.GeneratorTable;
import sluice.groth16.field.Fr;

/** Multiplies the generators on the host's cores. */
public final class CpuMultiplier implements GeneratorMultiplier {
    /** So many products with the small table waste about the time that the large one takes to build. */
    private static final long WORTH_A_LARGE_TABLE = 1 << 16;

    private final Arena arena = Arena.ofShared();
    private final Workers workers;
    private final Group g1 = new Group(Curve.G1);
    private final Group g2 = new Group(Curve.G2);

    public CpuMultiplier(int threads) {
        workers = new Workers("cpu-multiplier", threads);
    }

    @Override
    public void multiplyG1(MemorySegment scalars, MemorySegment points) {
        g1.multiply(scalars, points);
    }

    @Override
    public void multiplyG2(MemorySegment scalars, MemorySegment points) {
        g2.multiply(scalars, points);
    }

    @Override
    public void close() {
        workers.close();
        arena.close();
    }

    private final class Group {
        private final Curve curve;
        private long products;
        private int digitBytes;
        private @Nullable GeneratorTable table;

        Group(Curve curve) {
            this.curve = curve;
        }

        void multiply(MemorySegment scalars, MemorySegment points) {
            products += scalars.byteSize() / Fr.BYTES;
            int wanted = products < WORTH_A_LARGE_TABLE ? 1 : 2;
            if (table == null || digitBytes != wanted) {
                table = new GeneratorTable(curve, wanted, arena, workers);
                digitBytes = wanted;
            }
            table.multiply(scalars, points, workers);
        }
    }
}
