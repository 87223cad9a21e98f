package sluice.gpu.cuda.ntt;

import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import sluice.gpu.cuda.memory.Granularity;
import sluice.gpu.cuda.memory.Region;
import sluice.groth16.field.Domain;
import sluice.groth16.field.Fr;

/** The tables from which roots.cuh takes the powers of psi, the root of unity of twice a domain's order. */
public record Roots(long address, int logFine) {
    /** The longest line that one pass of a transform takes, as in roots.cuh. */
    static final int MOST_LOG_LENGTH = 9;

    private static final int SMALL_ROOTS = (1 << (MOST_LOG_LENGTH - 1)) + 1;
    private static final int MULTIPLES = 4;
    private static final int PLANE_BYTES = Fr.BYTES / 2;

    public static Roots of(Region tables, int logSize, Granularity sizes) {
        int logFine = Math.max(0, logSize + 1 - sizes.logCoarseRoots());
        int logCoarse = logSize + 1 - logFine;
        long small = (long) SMALL_ROOTS * MULTIPLES * Fr.BYTES;
        long address = tables.table(small + ((1L << logCoarse) + (1L << logFine)) * Fr.BYTES, table -> {
            writeSmallRoots(table);
            writePowers(table, writePowers(table, small, logCoarse, logCoarse), logSize + 1, logFine);
        });
        return new Roots(address, logFine);
    }

    /** Multiple i of a root is that root times 2^(64 i + 96). Each half of each multiple has a plane of its own. */
    private static void writeSmallRoots(MemorySegment table) {
        Fr root = new Domain(MOST_LOG_LENGTH).root();
        for (int multiple = 0; multiple < MULTIPLES; multiple++) {
            Fr power = Fr.of(BigInteger.ONE.shiftLeft(64 * multiple + 96));
            for (int j = 0; j < SMALL_ROOTS; j++) {
                MemorySegment bytes = MemorySegment.ofArray(power.toBytes());
                for (int half = 0; half < 2; half++) {
                    long place = (2L * multiple + half) * SMALL_ROOTS + j;
                    MemorySegment.copy(bytes, (long) half * PLANE_BYTES, table, place * PLANE_BYTES, PLANE_BYTES);
                }
                power = power.multiply(root);
            }
        }
    }

    private static long writePowers(MemorySegment table, long offset, int logOrder, int logCount) {
        long end = offset + ((long) Fr.BYTES << logCount);
        Fr root = new Domain(logOrder).root();
        Fr power = Fr.ONE;
        for (long at = offset; at < end; at += Fr.BYTES) {
            power.writeMontgomery(table, at);
            power = power.multiply(root);
        }
        return end;
    }
}
