package sluice.filecoin.circuit;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import sluice.filecoin.CircuitId;
import sluice.filecoin.gadget.Bit;
import sluice.filecoin.gadget.Bits;
import sluice.filecoin.gadget.MerkleGadget;
import sluice.filecoin.gadget.Num;
import sluice.filecoin.gadget.PoseidonGadget;
import sluice.filecoin.gadget.Selection;
import sluice.filecoin.input.MerklePath;
import sluice.filecoin.input.SnapInput;
import sluice.groth16.field.Fr;
import sluice.groth16.synthesis.Circuit;
import sluice.groth16.synthesis.ConstraintSystem;

/**
 * SnapDeals. The header checks the commitments, hashes the partition's apex leaves up to comm_d_new and draws the
 * challenges from comm_r_new. Each challenge then shows that new replica = old replica + new data · rho at its node.
 */
record SnapCircuit(SnapInput input) implements Circuit {
    /** The bits of a digest that challenges may be cut from. */
    private static final int DIGEST_BITS = Fr.BITS - 1;

    @Override
    public Body header(ConstraintSystem cs) {
        CircuitId circuit = input.circuit();
        int partitionBits = circuit.partitionBits();
        List<Bit> bits = Bits.unpack(
                cs,
                Num.allocatePublic(cs, Fr.of(input.partitionAndSelector())),
                partitionBits + circuit.highBitChoices().size());
        List<Bit> partitionIndex = bits.subList(0, partitionBits);
        List<Bit> selector = bits.subList(partitionBits, bits.size());
        Num partition = Bits.pack(cs, partitionIndex);

        Num commROld = Num.allocatePublic(cs, input.commROld());
        Num commDNew = Num.allocatePublic(cs, input.commDNew());
        Num commRNew = Num.allocatePublic(cs, input.commRNew());
        Num phi = PoseidonGadget.snapHash(cs, commDNew, commROld);

        Num commC = Num.allocate(cs, input.commC());
        Num rootOld = Num.allocate(cs, input.rootROld());
        Num rootNew = Num.allocate(cs, input.rootRNew());
        List<Num> apexLeaves = Num.allocate(cs, input.apexLeaves());
        // Every challenge of a partition has the same top of its data path.
        MerklePath dataPath = input.challenges().getFirst().newData().path();
        int levels = dataPath.shape().levels();
        List<List<Num>> partitionPath = MerkleGadget.allocateLevels(cs, dataPath, levels - partitionBits, levels);

        PoseidonGadget.hash(cs, List.of(commC, rootOld)).constrainEqual(cs, commROld);
        PoseidonGadget.hash(cs, List.of(commC, rootNew)).constrainEqual(cs, commRNew);
        Num partitionRoot = MerkleGadget.SHA256.binaryRoot(cs, apexLeaves);
        MerkleGadget.SHA256.open(cs, partitionRoot, partitionIndex, partitionPath, commDNew);

        List<List<Bit>> nodes = drawNodes(cs, commRNew, partition, partitionIndex);
        return new Challenges(input, nodes, selector, phi, rootOld, rootNew, apexLeaves);
    }

    /** Each challenged node's index: a slice of a digest, with the partition's index above it. */
    private List<List<Bit>> drawNodes(ConstraintSystem cs, Num commRNew, Num partition, List<Bit> partitionIndex) {
        int count = input.circuit().challenges();
        int drawnBits = input.circuit().size().nodeBits() - partitionIndex.size();
        int perDigest = DIGEST_BITS / drawnBits;
        int digests = Math.ceilDiv(count, perDigest);

        List<List<Bit>> nodes = new ArrayList<>();
        for (int j = 0; j < digests; j++) {
            Num digestIndex = partition.affine(cs, Fr.of(digests), Fr.of(j));
            List<Bit> digest = Bits.unpack(cs, PoseidonGadget.snapHash(cs, commRNew, digestIndex), Fr.BITS);
            for (int i = 0; i < perDigest && nodes.size() < count; i++) {
                List<Bit> node = new ArrayList<>(digest.subList(i * drawnBits, (i + 1) * drawnBits));
                node.addAll(partitionIndex);
                nodes.add(node);
            }
        }
        return nodes;
    }

    private record Challenges(
            SnapInput input,
            List<List<Bit>> nodes,
            List<Bit> selector,
            Num phi,
            Num rootOld,
            Num rootNew,
            List<Num> apexLeaves)
            implements Body {
        @Override
        public int copies() {
            return nodes.size();
        }

        @Override
        public int[] imports(int copy) {
            Stream<Bit> bits = Stream.concat(nodes.get(copy).stream(), selector.stream());
            Stream<Num> nums = Stream.concat(Stream.of(phi, rootOld, rootNew), apexLeaves.stream());
            return Stream.concat(bits.map(Bit::variable), nums.map(Num::variable))
                    .mapToInt(Integer::intValue)
                    .toArray();
        }

        @Override
        public void synthesize(ConstraintSystem cs, int copy) {
            SnapInput.Challenge challenge = input.challenges().get(copy);
            List<Bit> node = nodes.get(copy);
            Num rho = PoseidonGadget.snapHash(cs, phi, highBits(cs, node));
            Num oldLeaf = Num.allocate(cs, challenge.oldReplica().leaf());
            Num data = Num.allocate(cs, challenge.newData().leaf());
            Num newLeaf = Num.total(cs, List.of(oldLeaf, data.times(cs, rho)));
            openReplica(cs, oldLeaf, node, challenge.oldReplica().path(), rootOld);
            openReplica(cs, newLeaf, node, challenge.newReplica().path(), rootNew);

            int apexLevel = input.circuit().apexLevel();
            int partitionLevel = node.size() - input.circuit().partitionBits();
            Num apexLeaf = Selection.select(cs, apexLeaves, node.subList(apexLevel, partitionLevel));
            List<List<Num>> path =
                    MerkleGadget.allocateLevels(cs, challenge.newData().path(), 0, apexLevel);
            MerkleGadget.SHA256.open(cs, data, node, path, apexLeaf);
        }

        /** The number that the node's top h bits spell. Every h on offer is tried, and the selector keeps one. */
        private Num highBits(ConstraintSystem cs, List<Bit> node) {
            List<Integer> choices = input.circuit().highBitChoices();
            List<Num> keptOrZero = new ArrayList<>();
            for (int i = 0; i < choices.size(); i++) {
                Num high = Bits.pack(cs, node.subList(node.size() - choices.get(i), node.size()));
                keptOrZero.add(high.times(cs, selector.get(i)));
            }
            return Num.total(cs, keptOrZero);
        }

        private static void openReplica(ConstraintSystem cs, Num leaf, List<Bit> node, MerklePath path, Num root) {
            List<List<Num>> siblings =
                    MerkleGadget.allocateLevels(cs, path, 0, path.shape().levels());
            MerkleGadget.poseidon().open(cs, leaf, node, siblings, root);
        }
    }
}
