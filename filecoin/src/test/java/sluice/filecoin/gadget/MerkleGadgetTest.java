package sluice.filecoin.gadget;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import sluice.filecoin.TreeShape;
import sluice.filecoin.hash.Poseidon;
import sluice.filecoin.hash.Sha254;
import sluice.filecoin.input.MerklePath;
import sluice.groth16.field.Fr;

class MerkleGadgetTest {
    private final SplittableRandom random = new SplittableRandom(4);

    /** The row counts, with a public root, are those that rust-fil-proofs' own tests assert. */
    @ParameterizedTest
    @CsvSource({
        "true, 6, 1, 272295",
        "false, 6, 1, 1887",
        "false, 6, 3, 1063",
        "false, 7, 3, 1377",
        "false, 9, 3, 1593",
        "false, 10, 3, 1907"
    })
    void opensOnlyTheTrueLeaf(boolean sha256, int indexBits, int levelBits, int rows) {
        MerkleGadget gadget = sha256 ? MerkleGadget.SHA256 : MerkleGadget.poseidon();
        MerklePath path = randomPath(new TreeShape(indexBits, levelBits));
        Fr leaf = Fr.random(random);
        Fr root = leaf;
        for (int level = 0; level < path.shape().levels(); level++) {
            List<Fr> children = path.children(level, root);
            root = sha256 ? Sha254.hash(children.get(0), children.get(1)) : Poseidon.hash(children);
        }

        var run = open(gadget, leaf, path, root);
        assertThat(run.rows()).isEqualTo(rows);
        assertThat(run.isSatisfied()).isTrue();
        assertThat(run.witness().input(2)).isEqualTo(Fr.of(path.index()));
        assertThat(open(gadget, leaf.add(Fr.ONE), path, root).isSatisfied()).isFalse();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void insertsAndSelectsAtEveryIndex(int bits) {
        List<Fr> siblings =
                Stream.generate(() -> Fr.random(random)).limit((1 << bits) - 1).toList();
        Fr node = Fr.random(random);
        for (int i = 0; i <= siblings.size(); i++) {
            int position = i;
            List<Fr> expected = new ArrayList<>(siblings);
            expected.add(position, node);
            var run = Synthesized.of(cs -> {
                List<Bit> index = Bits.allocate(cs, position, bits);
                Num inserted = Num.allocate(cs, node);
                List<Num> children = Selection.insert(cs, inserted, Num.allocate(cs, siblings), index);
                Selection.select(cs, children, index).constrainEqual(cs, inserted);
                return children;
            });
            assertThat(run.result()).map(Num::value).isEqualTo(expected);
            assertThat(run.isSatisfied()).isTrue();
        }
    }

    private static Synthesized<Num> open(MerkleGadget gadget, Fr leaf, MerklePath path, Fr root) {
        return Synthesized.of(cs -> {
            Num publicRoot = Num.allocatePublic(cs, root);
            gadget.openAtPublicIndex(cs, Num.allocate(cs, leaf), path, publicRoot);
            return publicRoot;
        });
    }

    private MerklePath randomPath(TreeShape shape) {
        byte[] siblings = new byte[shape.siblings() * Fr.BYTES];
        for (int at = 0; at < siblings.length; at += Fr.BYTES) {
            Fr.random(random).write(MemorySegment.ofArray(siblings), at);
        }
        return new MerklePath(shape, random.nextLong(1L << shape.indexBits()), siblings);
    }
}
