package sluice.filecoin.gadget;

import sluice.groth16.field.Fr;
import sluice.groth16.synthesis.ConstraintSystem;
import sluice.groth16.synthesis.Sum;

/**
 * Adds words modulo 2^32. An addition allocates the bits of its whole result, carries included. Its equation is only
 * some 35 bits wide, so several are laid side by side in one row.
 */
final class WordAdder {
    /** The equations in one row must be narrower than this together. */
    private static final int ROW_BITS = Fr.BITS - 1;

    private final ConstraintSystem cs;
    private Sum operandSide = Sum.zero();
    private Sum resultSide = Sum.zero();
    private int usedBits;

    WordAdder(ConstraintSystem cs) {
        this.cs = cs;
    }

    Word add(Word... operands) {
        long total = 0;
        boolean constant = true;
        for (Word operand : operands) {
            total += Integer.toUnsignedLong(operand.value());
            constant &= operand.isConstant();
        }
        if (constant) {
            return Word.constant((int) total);
        }
        // Constant operands count in full towards the width.
        int width = Long.SIZE - Long.numberOfLeadingZeros(operands.length * 0xffffffffL);
        int first = Bits.allocateRun(cs, total, width);
        if (cs.isRecording()) {
            addEquation(operands, first, width);
        }
        return Word.ofRun(cs, (int) total, first, Integer.SIZE);
    }

    /** Adds the row for the equations so far. It must follow the last addition. */
    void flush() {
        if (usedBits > 0) {
            cs.constrain(rows -> rows.equal(operandSide, resultSide));
            operandSide = Sum.zero();
            resultSide = Sum.zero();
            usedBits = 0;
        }
    }

    private void addEquation(Word[] operands, int first, int width) {
        if (usedBits + width >= ROW_BITS) {
            flush();
        }
        for (Word operand : operands) {
            operand.addTo(operandSide, Integer.SIZE, usedBits);
        }
        Bits.addRun(resultSide, first, width, usedBits);
        usedBits += width;
    }
}
