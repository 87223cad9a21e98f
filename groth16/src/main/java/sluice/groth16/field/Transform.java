package sluice.groth16.field;

import java.lang.foreign.Arena;
import sluice.groth16.Loops;

/**
 * The number-theoretic transform over one domain, in place. Coefficients are in natural order, and values in
 * {@linkplain Domain#reverse bit-reversed} order, so that neither direction permutes anything.
 *
 * <p>Each level splits every block, a remainder modulo x^2h - w², into those modulo x^h - w and x^h + w. Block j has the
 * same w at every level, so one table serves them all.
 */
public final class Transform {
    /** Blocks of 2^13 elements (256 KiB) stay in a core's cache through all their remaining levels. */
    private static final int LOG_LOCAL = 13;

    private final Domain domain;
    private final int logLocal;
    private final FrVector twiddles;
    private final FrVector inverseTwiddles;

    /** Its tables take one element for each point of the domain, and live as long as the arena. */
    public Transform(Domain domain, Arena arena, Loops loops) {
        this.domain = domain;
        this.logLocal = Math.min(domain.log(), LOG_LOCAL);
        this.twiddles = table(domain.root(), arena, loops);
        this.inverseTwiddles = table(domain.root().inverse(), arena, loops);
    }

    /** From coefficients to values. */
    public void evaluate(FrVector vector, Loops loops) {
        for (int level = domain.log() - 1; level >= logLocal; level--) {
            int logHalf = level;
            inPieces(loops, (from, to) -> split(vector, logHalf, from, to));
        }
        inPieces(loops, (from, to) -> {
            for (int logHalf = logLocal - 1; logHalf >= 0; logHalf--) {
                split(vector, logHalf, from, to);
            }
        });
    }

    /** From values to coefficients times the domain's size. Callers fold the division into their next pass. */
    public void interpolate(FrVector vector, Loops loops) {
        inPieces(loops, (from, to) -> {
            for (int logHalf = 0; logHalf < logLocal; logHalf++) {
                join(vector, logHalf, from, to);
            }
        });
        for (int level = logLocal; level < domain.log(); level++) {
            int logHalf = level;
            inPieces(loops, (from, to) -> join(vector, logHalf, from, to));
        }
    }

    /** Shares out one level's butterflies. At the local levels a piece is exactly one local block's. */
    private void inPieces(Loops loops, Loops.Range butterflies) {
        loops.forRanges(domain.size() / 2, 1L << (LOG_LOCAL - 1), butterflies);
    }

    private void split(FrVector vector, int logHalf, long from, long to) {
        for (long butterfly = from; butterfly < to; butterfly++) {
            long block = butterfly >>> logHalf;
            long low = butterfly + (block << logHalf);
            vector.butterfly(low, low + (1L << logHalf), twiddles, block);
        }
    }

    private void join(FrVector vector, int logHalf, long from, long to) {
        for (long butterfly = from; butterfly < to; butterfly++) {
            long block = butterfly >>> logHalf;
            long low = butterfly + (block << logHalf);
            vector.inverseButterfly(low, low + (1L << logHalf), inverseTwiddles, block);
        }
    }

    /** The first half of the root's powers in bit-reversed order, built by doubling the table. */
    private FrVector table(Fr root, Arena arena, Loops loops) {
        FrVector table = new FrVector(arena, Math.max(1, domain.size() / 2));
        table.set(0, Fr.ONE);
        for (long length = 1; length < domain.size() / 2; length *= 2) {
            long filled = length;
            table.set(filled, root.pow(domain.size() / 4 / filled));
            loops.forRanges(filled - 1, 1L << LOG_LOCAL, (from, to) -> {
                for (long i = from + 1; i <= to; i++) {
                    table.setProduct(filled + i, table, i, table, filled);
                }
            });
        }
        return table;
    }
}
