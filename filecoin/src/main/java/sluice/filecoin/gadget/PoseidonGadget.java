package sluice.filecoin.gadget;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import sluice.filecoin.hash.Poseidon;
import sluice.filecoin.hash.PoseidonConstants;
import sluice.filecoin.hash.PoseidonTrace;
import sluice.groth16.field.Fr;
import sluice.groth16.synthesis.ConstraintSystem;

/**
 * Poseidon in a circuit: 311, 505 or 598 variables for 2, 8 or 11 inputs, and one row for each.
 *
 * <p>The variables are, for each S-box in turn, its input x, then x², x⁴, and x⁵ plus the round constant; and last the
 * digest. In the first round an S-box's input is a variable plus a constant and needs no new one, and the domain tag's
 * S-box is all constants. {@link PoseidonTrace} computes these variables and {@link PoseidonRows} constrains them.
 */
public final class PoseidonGadget {
    private PoseidonGadget() {}

    /** The hash of tree nodes, columns and comm_r. */
    public static Num hash(ConstraintSystem cs, List<Num> inputs) {
        return hash(cs, inputs, new HashMap<>());
    }

    /** The hash from which SnapDeals draws its randomness. */
    public static Num snapHash(ConstraintSystem cs, Num left, Num right) {
        return hash(cs, Poseidon.SNAP_TAG, List.of(left, right), new HashMap<>());
    }

    /** Takes the variables from those known, by their inputs, or adds them there. */
    static Num hash(ConstraintSystem cs, List<Num> inputs, Map<List<Fr>, PoseidonTrace> known) {
        return hash(cs, Poseidon.merkleTag(inputs.size()), inputs, known);
    }

    private static Num hash(ConstraintSystem cs, Fr tag, List<Num> inputs, Map<List<Fr>, PoseidonTrace> known) {
        PoseidonConstants constants = PoseidonConstants.of(inputs.size());
        if (cs.isPartial()) {
            return new Num(cs.leaveOut(constants.variables()) + constants.variables() - 1, Fr.ZERO);
        }
        PoseidonTrace trace = known.computeIfAbsent(
                inputs.stream().map(Num::value).toList(), values -> PoseidonTrace.of(tag, values));
        int first = cs.scalars(trace.words());
        cs.constrain(rows -> new PoseidonRows(constants, rows, first).add(constants.tagOutput(tag), inputs));
        return new Num(first + constants.variables() - 1, trace.digest());
    }
}
