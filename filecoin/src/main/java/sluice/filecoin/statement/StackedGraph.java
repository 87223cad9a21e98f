package sluice.filecoin.statement;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static sluice.filecoin.CircuitId.DRG_PARENTS;
import static sluice.filecoin.CircuitId.EXPANDER_PARENTS;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.bouncycastle.crypto.digests.Blake2bDigest;
import org.bouncycastle.crypto.engines.ChaChaEngine;
import org.bouncycastle.crypto.params.KeyParameter;
import org.bouncycastle.crypto.params.ParametersWithIV;
import sluice.filecoin.RegisteredProof;
import sluice.filecoin.hash.Sha254;

/** Which nodes' labels go into a node's label. Each seal type has a graph of its own, the same in every layer. */
public final class StackedGraph {
    private static final int SAMPLED_PARENTS = DRG_PARENTS - 1;
    private static final int FEISTEL_ROUNDS = 3;

    private final long edges;
    private final boolean firstApi;
    private final byte[] samplerSeed;
    private final long[] feistelKeys = new long[FEISTEL_ROUNDS];

    public StackedGraph(RegisteredProof proof) {
        edges = proof.size().nodes() * EXPANDER_PARENTS;
        firstApi = proof.version() == RegisteredProof.Version.SEAL_V1;
        samplerSeed = Sha254.sha256("Filecoin_DRSample".getBytes(US_ASCII), porepId(proof));
        LittleEndian.view(Sha254.sha256("Filecoin_Feistel".getBytes(US_ASCII), porepId(proof)))
                .asLongBuffer()
                .get(feistelKeys);
    }

    static byte[] porepId(RegisteredProof proof) {
        return LittleEndian.bytes(proof.number(), 32);
    }

    /** The six parents in the node's own layer, then the eight in the layer before. */
    public List<Long> parents(long node) {
        List<Long> parents = new ArrayList<>(drgParents(node));
        for (int i = 0; i < EXPANDER_PARENTS; i++) {
            long edge = permute(node * EXPANDER_PARENTS + i);
            // API 1.0.0 cut the edge to 32 bits, so its large sectors draw on their first 2^29 nodes only.
            parents.add((firstApi ? edge & 0xffffffffL : edge) / EXPANDER_PARENTS);
        }
        return parents;
    }

    /**
     * DRSample (Alwen, Blocki and Harsha): in a graph five times as fine, pick a power-of-two bucket of distances, then a
     * distance within it. The sixth parent is the node just before.
     */
    private List<Long> drgParents(long node) {
        if (node < 2) {
            return Collections.nCopies(DRG_PARENTS, 0L);
        }
        ByteBuffer random = samplerStream(node);
        long fineNode = node * SAMPLED_PARENTS;
        List<Long> parents = new ArrayList<>();
        for (int i = 0; i < SAMPLED_PARENTS; i++) {
            long bucket = 1 + Long.remainderUnsigned(random.getLong(), ceilLog2(fineNode));
            long farthest = Math.min(fineNode, 1L << bucket);
            long nearest = Math.max(2, farthest / 2);
            long distance = nearest + Long.remainderUnsigned(random.getLong(), farthest - nearest + 1);
            parents.add((fineNode - distance) / SAMPLED_PARENTS);
        }
        parents.add(firstApi ? SAMPLED_PARENTS : 0, node - 1);
        return parents;
    }

    /** ChaCha8's keystream, keyed by the graph's seed with the node in its last four bytes. */
    private ByteBuffer samplerStream(long node) {
        byte[] key = samplerSeed.clone();
        LittleEndian.view(key).putInt(28, (int) node);
        ChaChaEngine chacha = new ChaChaEngine(8);
        chacha.init(true, new ParametersWithIV(new KeyParameter(key), new byte[8]));
        byte[] stream = new byte[2 * SAMPLED_PARENTS * Long.BYTES];
        chacha.processBytes(stream, 0, stream.length, stream, 0);
        return LittleEndian.view(stream);
    }

    /** A Feistel permutation of the next power of four, repeated until the result is an edge again. */
    private long permute(long edge) {
        int halfBits = Math.ceilDiv(ceilLog2(edges), 2);
        long mask = (1L << halfBits) - 1;
        long value = edge;
        do {
            long left = value >>> halfBits;
            long right = value & mask;
            for (long key : feistelKeys) {
                long mixed = left ^ (roundFunction(right, key) & mask);
                left = right;
                right = mixed;
            }
            value = left << halfBits | right;
        } while (value >= edges);
        return value;
    }

    private static long roundFunction(long half, long key) {
        Blake2bDigest blake = new Blake2bDigest();
        blake.update(ByteBuffer.allocate(16).putLong(half).putLong(key).array(), 0, 16);
        byte[] digest = new byte[blake.getDigestSize()];
        blake.doFinal(digest, 0);
        return ByteBuffer.wrap(digest).getLong();
    }

    private static int ceilLog2(long value) {
        return Long.SIZE - Long.numberOfLeadingZeros(value - 1);
    }
}
