package sluice.filecoin.gadget;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import sluice.groth16.field.Fr;
import sluice.groth16.synthesis.ConstraintSystem;
import sluice.groth16.synthesis.Sum;

/** SHA-256 as Filecoin uses it: over field elements' little-endian bytes, with the digest cut to 254 bits. */
public final class Sha256Gadget {
    private static final int FIELD_WORDS = Fr.BYTES / Integer.BYTES;
    private static final int DIGEST_BITS = 254;
    private static final Word ZERO = Word.constant(0);

    private Sha256Gadget() {}

    /** A field element's bits, which are 255 consecutive variables, and the eight message words that they make. */
    public record Unpacked(int firstVariable, List<Word> words) {}

    /** Allocates a number's bits. Their total is not held below the modulus. */
    public static Unpacked unpack(ConstraintSystem cs, Num num) {
        long[] limbs = num.value().toWords();
        int first = Bits.allocateRun(cs, limbs, Fr.BITS);
        cs.constrain(rows -> rows.product(
                Sum.zero(),
                Sum.zero(),
                Bits.addRun(Sum.zero(), first, Fr.BITS, 0).minus(num.variable())));

        List<Word> words = new ArrayList<>(FIELD_WORDS);
        for (int bit = 0; bit < Fr.BITS; bit += Integer.SIZE) {
            int value = (int) (limbs[bit / Long.SIZE] >>> (bit % Long.SIZE));
            int count = Math.min(Integer.SIZE, Fr.BITS - bit);
            words.add(Word.ofRun(cs, value, first + bit, count).reverseBytes());
        }
        return new Unpacked(first, words);
    }

    /** The hash of field elements, as in a node of tree D. */
    static Num hash(ConstraintSystem cs, List<Num> nums) {
        List<Word> message = new ArrayList<>();
        for (Num num : nums) {
            message.addAll(unpack(cs, num).words());
        }
        return hashWords(cs, message);
    }

    /** The hash of a message of big-endian words. */
    public static Num hashWords(ConstraintSystem cs, List<Word> message) {
        return pack(cs, digest(cs, message));
    }

    static List<Word> digest(ConstraintSystem cs, List<Word> message) {
        List<Word> padded = new ArrayList<>(message);
        padded.add(Word.constant(0x80000000));
        do {
            padded.add(ZERO);
        } while ((padded.size() + 1) % Sha256Compression.BLOCK_WORDS != 0);
        padded.add(Word.constant(message.size() * Integer.SIZE));

        List<Word> state = Sha256Compression.INITIAL_STATE;
        for (int start = 0; start < padded.size(); start += Sha256Compression.BLOCK_WORDS) {
            state = Sha256Compression.compress(cs, state, padded.subList(start, start + Sha256Compression.BLOCK_WORDS));
        }
        return state;
    }

    private static Num pack(ConstraintSystem cs, List<Word> digest) {
        byte[] bytes = new byte[Fr.BYTES];
        ByteBuffer buffer = ByteBuffer.wrap(bytes);
        digest.forEach(word -> buffer.putInt(word.value()));
        bytes[Fr.BYTES - 1] &= 0x3f;
        Num packed = Num.allocate(cs, Fr.fromBytes(bytes));
        cs.constrain(rows -> {
            Sum sum = Sum.zero();
            for (int bit = 0; bit < DIGEST_BITS; bit += Integer.SIZE) {
                digest.get(bit / Integer.SIZE)
                        .reverseBytes()
                        .addTo(sum, Math.min(Integer.SIZE, DIGEST_BITS - bit), bit);
            }
            rows.equal(sum, packed.sum());
        });
        return packed;
    }
}
