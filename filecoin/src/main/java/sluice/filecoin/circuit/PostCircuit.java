package sluice.filecoin.circuit;

import java.util.List;
import sluice.filecoin.gadget.MerkleGadget;
import sluice.filecoin.gadget.Num;
import sluice.filecoin.gadget.PoseidonGadget;
import sluice.filecoin.input.Opening;
import sluice.filecoin.input.PostInput;
import sluice.groth16.synthesis.Circuit;
import sluice.groth16.synthesis.ConstraintSystem;

/**
 * WindowPoSt and WinningPoSt. There is no header: each sector ties its own comm_r to the root of its tree R, and opens
 * the challenged leaves there.
 */
record PostCircuit(PostInput input) implements Circuit, Circuit.Body {
    @Override
    public Body header(ConstraintSystem cs) {
        return this;
    }

    @Override
    public int copies() {
        return input.sectors().size();
    }

    @Override
    public void synthesize(ConstraintSystem cs, int copy) {
        PostInput.Sector sector = input.sectors().get(copy);
        Num commRLast = Num.allocate(cs, sector.commRLast());
        Num commC = Num.allocate(cs, sector.commC());
        Num commR = Num.allocatePublic(cs, sector.commR());
        commR.constrainEqual(cs, PoseidonGadget.hash(cs, List.of(commC, commRLast)));
        MerkleGadget tree = MerkleGadget.poseidon();
        for (Opening opening : sector.openings()) {
            tree.openAtPublicIndex(cs, Num.allocate(cs, opening.leaf()), opening.path(), commRLast);
        }
    }
}
