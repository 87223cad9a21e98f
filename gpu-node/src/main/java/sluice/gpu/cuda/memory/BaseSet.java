package sluice.gpu.cuda.memory;

import java.util.List;
import sluice.groth16.curve.Curve;

/**
 * The bases of one sum, cut into the chunks in which they are kept, streamed and added. Sets are told apart by
 * identity.
 */
public final class BaseSet {
    private final Curve curve;
    private final Subset variables;
    private final List<Subset.Chunk> chunks;

    public BaseSet(Curve curve, Subset variables, long chunkBytes) {
        this.curve = curve;
        this.variables = variables;
        this.chunks = variables.chunks((int) (chunkBytes / curve.pointBytes()));
    }

    public Curve curve() {
        return curve;
    }

    /** The variables that have a base. */
    public Subset variables() {
        return variables;
    }

    List<Subset.Chunk> chunks() {
        return chunks;
    }

    /** The bases in the largest chunk. */
    public int largestChunk() {
        return chunks.stream().mapToInt(Subset.Chunk::bases).max().orElse(0);
    }

    public long bytes(int bases) {
        return (long) bases * curve.pointBytes();
    }
}
