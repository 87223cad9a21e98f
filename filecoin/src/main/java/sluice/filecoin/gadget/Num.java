package sluice.filecoin.gadget;

import java.util.ArrayList;
import java.util.List;
import sluice.groth16.field.Fr;
import sluice.groth16.synthesis.ConstraintSystem;
import sluice.groth16.synthesis.Sum;

/** An aux variable that holds a field element. In a partial witness its value may be unknown, and is then zero. */
public record Num(int variable, Fr value) {
    /** A new variable, which no row constrains yet. */
    public static Num allocate(ConstraintSystem cs, Fr value) {
        return new Num(cs.scalar(value), value);
    }

    public static List<Num> allocate(ConstraintSystem cs, List<Fr> values) {
        List<Num> nums = new ArrayList<>(values.size());
        for (Fr value : values) {
            nums.add(allocate(cs, value));
        }
        return nums;
    }

    /** A new variable that the next row defines, so that a partial witness can do without it. */
    static Num derive(ConstraintSystem cs, Fr value) {
        return cs.isPartial() ? new Num(cs.leaveOut(1), value) : allocate(cs, value);
    }

    /** A new variable, and a public input that equals it. */
    public static Num allocatePublic(ConstraintSystem cs, Fr value) {
        Num num = derive(cs, value);
        int input = cs.input(value);
        cs.constrain(rows -> rows.equal(Sum.of(input), num.sum()));
        return num;
    }

    /** A new variable that equals the total of the terms. */
    public static Num total(ConstraintSystem cs, List<Num> terms) {
        Num total = derive(cs, terms.stream().map(Num::value).reduce(Fr.ZERO, Fr::add));
        cs.constrain(rows -> {
            Sum sum = Sum.zero();
            terms.forEach(term -> sum.plus(term.variable));
            rows.equal(sum, total.sum());
        });
        return total;
    }

    public Num times(ConstraintSystem cs, Num other) {
        Num product = derive(cs, value.multiply(other.value));
        cs.constrain(rows -> rows.product(sum(), other.sum(), product.sum()));
        return product;
    }

    public Num times(ConstraintSystem cs, Bit bit) {
        Num product = derive(cs, bit.value() ? value : Fr.ZERO);
        cs.constrain(rows -> rows.product(sum(), bit.sum(), product.sum()));
        return product;
    }

    /** A new variable that equals this · factor + offset. */
    public Num affine(ConstraintSystem cs, Fr factor, Fr offset) {
        Num result = derive(cs, value.multiply(factor).add(offset));
        cs.constrain(rows -> rows.equal(Sum.zero().plus(factor, variable).plus(offset), result.sum()));
        return result;
    }

    public void constrainEqual(ConstraintSystem cs, Num other) {
        cs.constrain(rows -> rows.equal(sum(), other.sum()));
    }

    Sum sum() {
        return Sum.of(variable);
    }
}
