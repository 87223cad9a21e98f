package sluice.filecoin.circuit;

import static java.util.Collections.nCopies;
import static sluice.groth16.field.Fr.ZERO;

import sluice.filecoin.CircuitId;
import sluice.filecoin.TreeShape;
import sluice.filecoin.input.MerklePath;
import sluice.filecoin.input.Opening;
import sluice.filecoin.input.PartitionInput;
import sluice.filecoin.input.PoRepInput;
import sluice.filecoin.input.PostInput;
import sluice.filecoin.input.SnapInput;
import sluice.groth16.field.Fr;

/** Inputs that have a circuit's dimensions and are all zero. They prove nothing, but they give its structure. */
final class BlankInputs {
    private BlankInputs() {}

    static PartitionInput of(CircuitId circuit) {
        return switch (circuit.kind()) {
            case POREP -> porep(circuit);
            case SNAP -> snap(circuit);
            case WINDOW_POST, WINNING_POST -> post(circuit);
        };
    }

    private static PoRepInput porep(CircuitId circuit) {
        MerklePath path = opening(circuit.replicaTree()).path();
        var column = new PoRepInput.Column(nCopies(circuit.layers(), ZERO), path);
        var challenge = new PoRepInput.Challenge(
                opening(circuit.dataTree()),
                nCopies(CircuitId.DRG_PARENTS, column),
                nCopies(CircuitId.EXPANDER_PARENTS, column),
                path,
                path);
        return new PoRepInput(circuit, ZERO, ZERO, ZERO, ZERO, ZERO, nCopies(circuit.challenges(), challenge));
    }

    private static SnapInput snap(CircuitId circuit) {
        Opening replica = opening(circuit.replicaTree());
        var challenges =
                nCopies(circuit.challenges(), new SnapInput.Challenge(replica, opening(circuit.dataTree()), replica));
        return new SnapInput(
                circuit, 0, ZERO, ZERO, ZERO, ZERO, ZERO, ZERO, nCopies(circuit.apexLeaves(), ZERO), challenges);
    }

    private static PostInput post(CircuitId circuit) {
        var sector =
                new PostInput.Sector(ZERO, ZERO, ZERO, nCopies(circuit.challenges(), opening(circuit.replicaTree())));
        return new PostInput(circuit, nCopies(circuit.sectors(), sector));
    }

    private static Opening opening(TreeShape tree) {
        return new Opening(ZERO, new MerklePath(tree, 0, new byte[tree.siblings() * Fr.BYTES]));
    }
}
