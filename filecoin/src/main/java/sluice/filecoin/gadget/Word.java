package sluice.filecoin.gadget;

import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import sluice.groth16.field.Fr;
import sluice.groth16.synthesis.ConstraintSystem;
import sluice.groth16.synthesis.RowSink;
import sluice.groth16.synthesis.Sum;

/**
 * 32 bits of a SHA-256 computation, each a variable, a negated variable or a constant.
 *
 * <p>Two masks say which: a bit is its variable (or 0, where it has none) xor its bit of {@code flipped}. An operation
 * allocates only where both operands have variables, so one mask operation finds the new variables of a whole word and
 * one {@link Integer#compress} gives their values. Single bits are visited only when rows are recorded.
 */
public final class Word {
    private static final int[] UNTRACKED = {};
    private static final int ALL = -1;
    private static final long EVEN_BITS = 0x5555555555555555L;

    private final int value;
    /** The bits that have a variable. */
    private final int live;

    private final int flipped;
    /** Each live bit's variable. It is empty for a constant, and when no rows are recorded. */
    private final int[] variables;

    private Word(int value, int live, int flipped, int[] variables) {
        this.value = value;
        this.live = live;
        this.flipped = flipped;
        this.variables = variables;
    }

    public static Word constant(int value) {
        return new Word(value, 0, value, UNTRACKED);
    }

    /** The word of 32 bits, least significant first. */
    public static Word of(List<Bit> bits) {
        return new Word(
                (int) Bits.value(bits),
                ALL,
                0,
                bits.stream().mapToInt(Bit::variable).toArray());
    }

    /** The word whose lowest bits are a run of variables, and whose others are 0. */
    static Word ofRun(ConstraintSystem cs, int value, int first, int count) {
        return new Word(value, ALL >>> (Integer.SIZE - count), 0, track(cs.isRecording(), i -> first + i));
    }

    int value() {
        return value;
    }

    boolean isConstant() {
        return live == 0;
    }

    Word rotateRight(int distance) {
        return new Word(
                Integer.rotateRight(value, distance),
                Integer.rotateRight(live, distance),
                Integer.rotateRight(flipped, distance),
                rotatedVariables(distance));
    }

    Word shiftRight(int distance) {
        return new Word(value >>> distance, live >>> distance, flipped >>> distance, rotatedVariables(distance));
    }

    Word reverseBytes() {
        return new Word(
                Integer.reverseBytes(value),
                Integer.reverseBytes(live),
                Integer.reverseBytes(flipped),
                track(variables.length > 0, i -> variables[i ^ 24]));
    }

    /** A new variable is the xor of two variables, 2a · b = a + b - r. Negations pass to the result for free. */
    Word xor(ConstraintSystem cs, Word other) {
        int fresh = live & other.live;
        int first = allocate(cs, value ^ flipped ^ other.value ^ other.flipped, fresh);
        Word result = new Word(
                value ^ other.value, live | other.live, flipped ^ other.flipped, merged(cs, other, fresh, first));
        cs.constrain(rows -> forEachPair(other, (left, right, i) -> {
            int a = left.variables[i];
            int b = right.variables[i];
            rows.product(
                    Sum.zero().plus(Bits.powerOfTwo(1), a),
                    Sum.of(b),
                    Sum.of(a).plus(b).minus(result.variables[i]));
        }));
        return result;
    }

    /** A constant 1 passes the other operand's bit on, and a constant 0 gives a constant. */
    Word and(ConstraintSystem cs, Word other) {
        int fresh = live & other.live;
        int first = allocate(cs, value & other.value, fresh);
        Word result = new Word(
                value & other.value,
                fresh | (live & other.flipped) | (other.live & flipped),
                flipped & other.flipped & ~fresh,
                merged(cs, other, fresh, first));
        cs.constrain(
                rows -> forEachPair(other, (left, right, i) -> rows.product(left.bit(i), right.bit(i), result.bit(i))));
        return result;
    }

    /** Each bit of b where a is set, and of c elsewhere. Either c is constant, or none of the three has a constant. */
    static Word choose(ConstraintSystem cs, Word a, Word b, Word c) {
        if (c.isConstant()) {
            return a.and(cs, b.xor(cs, c)).xor(cs, c);
        }
        requireVariables(a, b, c);
        int value = (a.value & b.value) | (~a.value & c.value);
        Word result = ofRun(cs, value, cs.bits(value, Integer.SIZE), Integer.SIZE);
        cs.constrain(rows -> {
            for (int i = 0; i < Integer.SIZE; i++) {
                rows.product(c.subtractBit(b.bit(i), i), a.bit(i), c.subtractBit(result.bit(i), i));
            }
        });
        return result;
    }

    /** The bitwise majority. Either c is constant, or none of the three has a constant. */
    static Word majority(ConstraintSystem cs, Word a, Word b, Word c) {
        if (c.isConstant()) {
            return a.xor(cs, c).and(cs, b.xor(cs, c)).xor(cs, c);
        }
        requireVariables(a, b, c);
        int both = b.value & c.value;
        int value = both | (a.value & (b.value | c.value));
        // Each bit of the result is followed by its helper, b and c.
        int first = cs.bits(Long.expand(value, EVEN_BITS) | Long.expand(both, ~EVEN_BITS), Long.SIZE);
        cs.constrain(rows -> majorityRows(rows, a, b, c, first));
        return new Word(value, ALL, 0, track(cs.isRecording(), i -> first + 2 * i));
    }

    /** Adds the number that this word's lowest bits spell, times 2^shift, to a sum. */
    void addTo(Sum sum, int count, int shift) {
        for (int i = 0; i < count; i++) {
            Fr weight = Bits.powerOfTwo(shift + i);
            if (isSet(flipped, i)) {
                sum.plus(weight);
            }
            if (isSet(live, i)) {
                sum.plus(isSet(flipped, i) ? weight.negate() : weight, variables[i]);
            }
        }
    }

    private static void majorityRows(RowSink rows, Word a, Word b, Word c, int first) {
        b.forEachPair(c, (left, right, i) -> {
            int result = first + 2 * i;
            int both = result + 1;
            rows.product(left.bit(i), right.bit(i), Sum.of(both));
            Sum differ = c.subtractBit(b.subtractBit(Sum.of(both).plus(both), i), i);
            rows.product(differ, a.bit(i), Sum.of(both).minus(result));
        });
    }

    private Sum bit(int i) {
        return isSet(flipped, i) ? Sum.one().minus(variables[i]) : Sum.of(variables[i]);
    }

    private Sum subtractBit(Sum sum, int i) {
        return isSet(flipped, i) ? sum.plus(Fr.ONE.negate()).plus(variables[i]) : sum.minus(variables[i]);
    }

    private interface PairAction {
        void accept(Word left, Word right, int i);
    }

    /** Visits the bits where both words have variables. Where just one of the two is negated, it goes on the right. */
    private void forEachPair(Word other, PairAction action) {
        for (int i = 0; i < Integer.SIZE; i++) {
            if (isSet(live & other.live, i)) {
                boolean swap = isSet(flipped & ~other.flipped, i);
                action.accept(swap ? other : this, swap ? this : other, i);
            }
        }
    }

    /** A result's variables: new ones at the fresh bits, and elsewhere that of the operand which has one. */
    private int[] merged(ConstraintSystem cs, Word other, int fresh, int first) {
        return track(cs.isRecording(), i -> {
            if (isSet(fresh, i)) {
                return first + Integer.bitCount(fresh & ((1 << i) - 1));
            }
            Word source = isSet(live, i) ? this : other;
            return source.isConstant() ? 0 : source.variables[i];
        });
    }

    private int[] rotatedVariables(int distance) {
        return track(variables.length > 0, i -> variables[(i + distance) % Integer.SIZE]);
    }

    private static int[] track(boolean tracked, IntUnaryOperator variableOfBit) {
        return tracked ? IntStream.range(0, Integer.SIZE).map(variableOfBit).toArray() : UNTRACKED;
    }

    private static int allocate(ConstraintSystem cs, int values, int mask) {
        return cs.bits(Integer.compress(values, mask), Integer.bitCount(mask));
    }

    private static void requireVariables(Word a, Word b, Word c) {
        if ((a.live & b.live & c.live) != ALL) {
            throw new IllegalArgumentException("a SHA-256 state word is partly constant");
        }
    }

    private static boolean isSet(int mask, int i) {
        return (mask >>> i & 1) != 0;
    }
}
