package sluice.gpu.cuda.ntt;

import java.lang.foreign.MemorySegment;
import sluice.gpu.cuda.memory.Granularity;
import sluice.gpu.cuda.memory.Region;
import sluice.groth16.field.Domain;
import sluice.groth16.field.Fr;

/** The tables from which ntt.cuh takes the powers of psi, the root of unity of twice a domain's order. */
public record Roots(long address, int logFine) {
    public static Roots of(Region tables, int logSize, Granularity sizes) {
        int logFine = Math.max(0, logSize + 1 - sizes.logCoarseRoots());
        int logCoarse = logSize + 1 - logFine;
        long entries = (1L << Ntt.LOG_TILE) + (1L << logCoarse) + (1L << logFine);
        long address = tables.table(entries * Fr.BYTES, table -> {
            long at = writePowers(table, 0, Ntt.LOG_TILE, Ntt.LOG_TILE);
            at = writePowers(table, at, logCoarse, logCoarse);
            writePowers(table, at, logSize + 1, logFine);
        });
        return new Roots(address, logFine);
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
