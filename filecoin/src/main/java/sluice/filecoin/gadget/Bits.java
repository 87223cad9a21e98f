package sluice.filecoin.gadget;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import sluice.groth16.field.Fr;
import sluice.groth16.synthesis.ConstraintSystem;
import sluice.groth16.synthesis.Sum;

/** Numbers as lists of bits, least significant first. */
public final class Bits {
    private static final Fr[] POWERS_OF_TWO =
            Stream.iterate(Fr.ONE, power -> power.add(power)).limit(Fr.BITS).toArray(Fr[]::new);

    private Bits() {}

    /** New variables for the lowest bits of a value. */
    public static List<Bit> allocate(ConstraintSystem cs, long value, int count) {
        long[] words = {value};
        return list(allocateRun(cs, words, count), words, count);
    }

    /** New variables for the lowest bits of a number, which must have no higher ones. */
    public static List<Bit> unpack(ConstraintSystem cs, Num num, int count) {
        long[] words = num.value().toWords();
        List<Bit> bits = list(allocateRun(cs, words, count), words, count);
        cs.constrain(rows -> rows.equal(sum(bits), num.sum()));
        return bits;
    }

    /** A new variable for the number that up to 63 bits spell. */
    public static Num pack(ConstraintSystem cs, List<Bit> bits) {
        Num packed = Num.derive(cs, Fr.of(value(bits)));
        cs.constrain(rows -> rows.equal(sum(bits), packed.sum()));
        return packed;
    }

    /** Adds a public input for the number that the bits spell, which must be below 2^63. */
    public static void publish(ConstraintSystem cs, List<Bit> bits) {
        int input = cs.input(Fr.of(value(bits)));
        cs.constrain(rows -> rows.equal(sum(bits), Sum.of(input)));
    }

    /** Allocates consecutive variables, each with the row (1 - x) · x = 0, and returns the first. */
    static int allocateRun(ConstraintSystem cs, long value, int count) {
        int first = cs.bits(value, count);
        cs.constrain(rows -> {
            for (int bit = first; bit < first + count; bit++) {
                rows.product(Sum.one().minus(bit), Sum.of(bit), Sum.zero());
            }
        });
        return first;
    }

    static int allocateRun(ConstraintSystem cs, long[] words, int count) {
        int first = allocateRun(cs, words[0], Math.min(count, Long.SIZE));
        for (int done = Long.SIZE; done < count; done += Long.SIZE) {
            allocateRun(cs, words[done / Long.SIZE], Math.min(count - done, Long.SIZE));
        }
        return first;
    }

    /** Adds to a sum the number that a run of variables spells, times 2^shift. */
    static Sum addRun(Sum sum, int first, int count, int shift) {
        for (int i = 0; i < count; i++) {
            sum.plus(powerOfTwo(shift + i), first + i);
        }
        return sum;
    }

    static Fr powerOfTwo(int exponent) {
        return POWERS_OF_TWO[exponent];
    }

    static long value(List<Bit> bits) {
        long value = 0;
        for (Bit bit : bits.reversed()) {
            value = value << 1 | (bit.value() ? 1 : 0);
        }
        return value;
    }

    private static Sum sum(List<Bit> bits) {
        Sum sum = Sum.zero();
        for (int i = 0; i < bits.size(); i++) {
            sum.plus(powerOfTwo(i), bits.get(i).variable());
        }
        return sum;
    }

    private static List<Bit> list(int first, long[] words, int count) {
        List<Bit> bits = new ArrayList<>(count);
        for (int i = 0; i < count; i++) {
            bits.add(new Bit(first + i, (words[i / Long.SIZE] >>> (i % Long.SIZE) & 1) != 0));
        }
        return bits;
    }
}
