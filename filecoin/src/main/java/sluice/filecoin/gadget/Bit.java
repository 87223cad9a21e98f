package sluice.filecoin.gadget;

import sluice.groth16.synthesis.ConstraintSystem;
import sluice.groth16.synthesis.Sum;

/** An aux variable that is held to 0 or 1. */
public record Bit(int variable, boolean value) {
    Bit and(ConstraintSystem cs, Bit other) {
        Bit result = derived(cs, value && other.value);
        cs.constrain(rows -> rows.product(sum(), other.sum(), result.sum()));
        return result;
    }

    Bit nor(ConstraintSystem cs, Bit other) {
        Bit result = derived(cs, !value && !other.value);
        cs.constrain(rows -> rows.product(Sum.one().minus(variable), Sum.one().minus(other.variable), result.sum()));
        return result;
    }

    Sum sum() {
        return Sum.of(variable);
    }

    /** A product of bits needs no row of its own to be a bit. */
    private static Bit derived(ConstraintSystem cs, boolean value) {
        return new Bit(cs.bits(value ? 1 : 0, 1), value);
    }
}
