package sluice.filecoin.gadget;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import sluice.filecoin.hash.Sha254;
import sluice.groth16.field.Fr;
import sluice.groth16.synthesis.ConstraintSystem;

/** The row counts are those that bellperson's and rust-fil-proofs' own tests assert. */
class Sha256GadgetTest {
    private final SplittableRandom random = new SplittableRandom(1);

    @Test
    void oneCompressionHasTheOfficialRowCount() {
        int[] block = random.ints(16).toArray();
        var run =
                Synthesized.of(cs -> Sha256Compression.compress(cs, Sha256Compression.INITIAL_STATE, words(cs, block)));
        assertThat(run.rows() - 512).isEqualTo(25_840);
        assertThat(run.isSatisfied()).isTrue();
    }

    @Test
    void aPaddedBlockHasTheOfficialRowCount() {
        int[] block = random.ints(16).toArray();
        assertThat(Synthesized.of(cs -> Sha256Gadget.digest(cs, words(cs, block)))
                                .rows()
                        - 512)
                .isEqualTo(44_874);
    }

    @Test
    void aConstantMessageCostsNothing() throws NoSuchAlgorithmException {
        int[] message = random.ints(20).toArray();
        var run = Synthesized.of(cs -> Sha256Gadget.digest(
                cs, IntStream.of(message).mapToObj(Word::constant).toList()));
        assertThat(run.shape().aux()).isZero();
        assertThat(bytes(run.result())).isEqualTo(sha256(message));
    }

    /** The lengths lie around those at which the padding needs another block. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 7, 13, 14, 15, 16, 17, 29, 30, 32, 40})
    void wordValuesSatisfyTheRowsOfEveryMixOfConstantAndNegatedBits(int length) throws NoSuchAlgorithmException {
        int[] message = random.ints(length).toArray();
        var run = Synthesized.of(cs -> {
            SplittableRandom kinds = new SplittableRandom(length);
            List<Word> words = new ArrayList<>();
            for (int value : message) {
                int live = switch (kinds.nextInt(3)) {
                    case 0 -> 0;
                    case 1 -> -1;
                    default -> kinds.nextInt();
                };
                words.add(mixedWord(cs, value, live, kinds.nextInt()));
            }
            return Sha256Gadget.digest(cs, words);
        });
        assertThat(bytes(run.result())).isEqualTo(sha256(message));
        assertThat(run.isSatisfied()).isTrue();
    }

    @Test
    void fieldElementsHashAsInTreeD() {
        Fr left = Fr.random(random);
        Fr right = Fr.ONE.negate();
        var run = Synthesized.of(cs -> Sha256Gadget.hash(cs, Num.allocate(cs, List.of(left, right))));
        assertThat(run.result().value()).isEqualTo(Sha254.hash(left, right));
        assertThat(run.isSatisfied()).isTrue();
    }

    @Test
    void flippingAnyBitBreaksARow() {
        int[] block = random.ints(16).toArray();
        var run =
                Synthesized.of(cs -> Sha256Compression.compress(cs, Sha256Compression.INITIAL_STATE, words(cs, block)));
        for (int variable : random.ints(20, 0, run.shape().aux()).toArray()) {
            byte original = run.witness().bitmap().get(ValueLayout.JAVA_BYTE, variable / 8);
            run.witness().bitmap().set(ValueLayout.JAVA_BYTE, variable / 8, (byte) (original ^ 1 << (variable % 8)));
            assertThat(run.isSatisfied()).as("variable %d", variable).isFalse();
            run.witness().bitmap().set(ValueLayout.JAVA_BYTE, variable / 8, original);
        }
    }

    /** A word of this value whose live bits are variables, some negated, and whose others are constants. */
    private static Word mixedWord(ConstraintSystem cs, int value, int live, int negated) {
        int flipped = (negated & live) | (value & ~live);
        return word(cs, value ^ flipped).and(cs, Word.constant(live)).xor(cs, Word.constant(flipped));
    }

    private static Word word(ConstraintSystem cs, int value) {
        return Word.of(Bits.allocate(cs, value, Integer.SIZE));
    }

    private static List<Word> words(ConstraintSystem cs, int[] values) {
        return IntStream.of(values).mapToObj(value -> word(cs, value)).toList();
    }

    private static byte[] bytes(List<Word> words) {
        return bytes(words.stream().mapToInt(Word::value).toArray());
    }

    private static byte[] bytes(int[] words) {
        byte[] bytes = new byte[words.length * Integer.BYTES];
        ByteBuffer.wrap(bytes).asIntBuffer().put(words);
        return bytes;
    }

    private static byte[] sha256(int[] message) throws NoSuchAlgorithmException {
        return MessageDigest.getInstance("SHA-256").digest(bytes(message));
    }
}
