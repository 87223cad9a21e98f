package sluice.gpu.cuda.memory;

import sluice.groth16.curve.Curve;

/**
 * The sizes in which work is cut up. Tests make them tiny, so that small circuits cross every kind of border.
 *
 * @param chunkBytes bases that are streamed, and given keys, together
 * @param passKeys keys that are sorted together, unless one window of one chunk has more; their additions are one slice
 * @param piecePoints points that are read and decoded together, a multiple of 64
 * @param logCoarseRoots the size of the larger table of roots of unity
 * @param logTilePoints the fewest points that are on the card together while parameters are prepared
 */
public record Granularity(long chunkBytes, int passKeys, int piecePoints, int logCoarseRoots, int logTilePoints) {
    public static final Granularity STANDARD = new Granularity(768L << 20, 3 << 24, 1 << 18, 19, 22);

    /** A chunk never has room for fewer than 64 bases. */
    public Granularity withSmallerChunks() {
        long third = Math.max(chunkBytes / 3, (long) Long.SIZE * Curve.G2.pointBytes());
        return new Granularity(third, passKeys, piecePoints, logCoarseRoots, logTilePoints);
    }
}
