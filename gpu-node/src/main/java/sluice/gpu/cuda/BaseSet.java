package sluice.gpu.cuda;

import java.util.List;
import sluice.groth16.curve.Curve;

/**
 * The bases of one sum, cut into the chunks in which they are kept, streamed and added. Sets are told apart by
 * identity.
 */
final class BaseSet {
    private final Curve curve;
    private final Selection variables;
    private final List<Selection.Chunk> chunks;

    BaseSet(Curve curve, Selection variables, long chunkBytes) {
        this.curve = curve;
        this.variables = variables;
        this.chunks = variables.chunks((int) (chunkBytes / curve.pointBytes()));
    }

    Curve curve() {
        return curve;
    }

    /** The variables that have a base. */
    Selection variables() {
        return variables;
    }

    List<Selection.Chunk> chunks() {
        return chunks;
    }

    /** The bases in the largest chunk. */
    int largestChunk() {
        return chunks.stream().mapToInt(Selection.Chunk::bases).max().orElse(0);
    }

    long bytes(int bases) {
        return (long) bases * curve.pointBytes();
    }
}
