package sluice.filecoin.circuit;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import sluice.filecoin.CircuitId;
import sluice.filecoin.gadget.Bit;
import sluice.filecoin.gadget.Bits;
import sluice.filecoin.gadget.MerkleGadget;
import sluice.filecoin.gadget.Num;
import sluice.filecoin.gadget.PoseidonGadget;
import sluice.filecoin.gadget.Sha256Gadget;
import sluice.filecoin.gadget.Word;
import sluice.filecoin.input.PoRepInput;
import sluice.groth16.field.Fr;
import sluice.groth16.synthesis.Circuit;
import sluice.groth16.synthesis.ConstraintSystem;

/**
 * Stacked PoRep. The header ties comm_r to the roots of trees C and R. Each challenge then recomputes a node's labels
 * from its parents' columns, and finds the labels in tree C and the encoded data in tree R.
 */
record PoRepCircuit(PoRepInput input) implements Circuit {
    /** The zero words that fill a label's first block, after the replica id, the layer and the node. */
    private static final List<Word> BLOCK_FILLER = Collections.nCopies(5, Word.constant(0));

    @Override
    public Body header(ConstraintSystem cs) {
        Sha256Gadget.Unpacked replicaId = Sha256Gadget.unpack(cs, Num.allocatePublic(cs, input.replicaId()));
        Num commD = Num.allocatePublic(cs, input.commD());
        Num commR = Num.allocatePublic(cs, input.commR());
        Num commRLast = Num.allocate(cs, input.commRLast());
        Num commC = Num.allocate(cs, input.commC());
        commR.constrainEqual(cs, PoseidonGadget.hash(cs, List.of(commC, commRLast)));
        return new Challenges(input, replicaId, commD, commC, commRLast);
    }

    private record Challenges(PoRepInput input, Sha256Gadget.Unpacked replicaId, Num commD, Num commC, Num commRLast)
            implements Body {
        @Override
        public int copies() {
            return input.challenges().size();
        }

        @Override
        public int[] imports(int copy) {
            return IntStream.concat(
                            IntStream.range(replicaId.firstVariable(), replicaId.firstVariable() + Fr.BITS),
                            IntStream.of(commD.variable(), commRLast.variable(), commC.variable()))
                    .toArray();
        }

        @Override
        public void synthesize(ConstraintSystem cs, int copy) {
            PoRepInput.Challenge challenge = input.challenges().get(copy);
            Num data = Num.allocate(cs, challenge.data().leaf());
            MerkleGadget.SHA256.openAtPublicIndex(cs, data, challenge.data().path(), commD);
            MerkleGadget trees = MerkleGadget.poseidon();
            List<List<Num>> drgParents = openColumns(cs, trees, challenge.drgParents());
            List<List<Num>> expanderParents = openColumns(cs, trees, challenge.expanderParents());
            List<Bit> node = Bits.allocate(cs, challenge.node(), Long.SIZE);
            Bits.publish(cs, node);

            List<Num> labels = new ArrayList<>();
            for (int layer = 1; layer <= input.circuit().layers(); layer++) {
                List<List<Word>> parents = new ArrayList<>(unpackLayer(cs, drgParents, layer));
                if (layer > 1) {
                    parents.addAll(unpackLayer(cs, expanderParents, layer - 1));
                }
                labels.add(label(cs, layer, node, parents));
            }

            Num encoded = Num.total(cs, List.of(labels.getLast(), data));
            trees.openAtPublicIndex(cs, encoded, challenge.replicaPath(), commRLast);
            trees.openAtPublicIndex(cs, PoseidonGadget.hash(cs, labels), challenge.columnPath(), commC);
        }

        private List<List<Num>> openColumns(ConstraintSystem cs, MerkleGadget trees, List<PoRepInput.Column> columns) {
            List<List<Num>> opened = new ArrayList<>();
            for (PoRepInput.Column column : columns) {
                List<Num> labels = Num.allocate(cs, column.labels());
                trees.openAtPublicIndex(cs, PoseidonGadget.hash(cs, labels), column.path(), commC);
                opened.add(labels);
            }
            return opened;
        }

        /** Layers count from 1. */
        private static List<List<Word>> unpackLayer(ConstraintSystem cs, List<List<Num>> columns, int layer) {
            List<List<Word>> labels = new ArrayList<>();
            for (List<Num> column : columns) {
                labels.add(Sha256Gadget.unpack(cs, column.get(layer - 1)).words());
            }
            return labels;
        }

        private Num label(ConstraintSystem cs, int layer, List<Bit> node, List<List<Word>> parents) {
            List<Word> message = new ArrayList<>(replicaId.words());
            message.add(Word.constant(layer));
            message.add(Word.of(node.subList(Integer.SIZE, Long.SIZE)));
            message.add(Word.of(node.subList(0, Integer.SIZE)));
            message.addAll(BLOCK_FILLER);
            for (int slot = 0; slot < CircuitId.LABEL_SLOTS; slot++) {
                message.addAll(parents.get(slot % parents.size()));
            }
            return Sha256Gadget.hashWords(cs, message);
        }
    }
}
