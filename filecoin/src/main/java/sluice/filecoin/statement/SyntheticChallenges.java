package sluice.filecoin.statement;

import static java.nio.charset.StandardCharsets.US_ASCII;

import org.bouncycastle.crypto.digests.Blake2bDigest;
import org.bouncycastle.crypto.engines.ChaCha7539Engine;
import org.bouncycastle.crypto.params.KeyParameter;
import org.bouncycastle.crypto.params.ParametersWithIV;
import sluice.groth16.field.Fr;

/** Synthetic PoRep (FIP-0059): comm_r fixes a pool of challenges, and the seed later picks from that pool. */
final class SyntheticChallenges {
    private static final long LARGEST_POOL = 1 << 18;

    private final long poolSize;
    private final ChaCha7539Engine pool;
    private final ChaCha7539Engine picks;

    SyntheticChallenges(long nodes, Fr replicaId, Fr commR, Bytes32 seed) {
        poolSize = Math.min(nodes, LARGEST_POOL);
        pool = keystream("Generation", replicaId, commR.toBytes());
        picks = keystream("Selection", replicaId, seed.bytes());
    }

    /** The 32 random bytes behind a challenge, which is counted across partitions. */
    byte[] draw(int challenge) {
        long pick = LittleEndian.remainder(item(picks, challenge, Integer.BYTES), poolSize);
        return item(pool, pick, 32);
    }

    private static byte[] item(ChaCha7539Engine stream, long index, int length) {
        byte[] item = new byte[length];
        stream.seekTo(index * length);
        stream.processBytes(item, 0, length, item, 0);
        return item;
    }

    private static ChaCha7539Engine keystream(String purpose, Fr replicaId, byte[] source) {
        byte[] key = new byte[32];
        byte[] domain = ("filecoin.io|PoRep|1|Synthetic|1|" + purpose).getBytes(US_ASCII);
        Blake2bDigest blake = new Blake2bDigest(domain, key.length, null, null);
        blake.update(replicaId.toBytes(), 0, Fr.BYTES);
        blake.update(source, 0, source.length);
        blake.doFinal(key, 0);
        ChaCha7539Engine chacha = new ChaCha7539Engine();
        chacha.init(true, new ParametersWithIV(new KeyParameter(key), "synth-porep\0".getBytes(US_ASCII)));
        return chacha;
    }
}
