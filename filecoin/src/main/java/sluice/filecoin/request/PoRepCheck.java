package sluice.filecoin.request;

import static sluice.filecoin.CircuitId.DRG_PARENTS;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import sluice.filecoin.ProofKind;
import sluice.filecoin.RegisteredProof;
import sluice.filecoin.hash.Poseidon;
import sluice.filecoin.input.PoRepInput;
import sluice.filecoin.statement.PoRepStatement;
import sluice.filecoin.statement.StackedGraph;
import sluice.filecoin.vanilla.C1File;
import sluice.filecoin.vanilla.Labeling;
import sluice.filecoin.vanilla.MerkleProof;
import sluice.filecoin.vanilla.SealOutput;
import sluice.groth16.SluiceException;
import sluice.groth16.field.Fr;

/**
 * Checks a commit-phase-1 output. This asks more than the official vanilla verifier, which takes a label's parents from
 * the labeling proof: the circuit takes them from the parents' columns, so those must give the label too.
 */
final class PoRepCheck {
    private final PoRepStatement statement;
    private final SealOutput seal;
    private final StackedGraph graph;
    private final TreeCheck treeD;
    private final TreeCheck treeC;
    private final TreeCheck treeR;

    private PoRepCheck(PoRepStatement statement, SealOutput seal) {
        this.statement = statement;
        this.seal = seal;
        SealOutput.Challenge first = seal.partitions().getFirst().getFirst();
        graph = new StackedGraph(seal.proof());
        treeD = TreeCheck.sha("comm_d", seal.commD());
        treeC = TreeCheck.poseidon("comm_c", first.columns().own().inclusion().root());
        treeR = TreeCheck.poseidon("comm_r_last", first.replica().root());
    }

    static CheckedRequest run(ProofRequest request) {
        C1File file = C1File.read(request.c1()::open);
        SealOutput seal = file.seal();
        PoRepStatement statement = new PoRepStatement(
                seal.proof(),
                request.minerId(),
                request.sectorNumber(),
                seal.commR(),
                seal.commD(),
                seal.ticket(),
                seal.seed());
        if (seal.seed().isZero()) {
            throw new SluiceException("the C1 output's seed is all zeros");
        }
        if (!statement.replicaId().equals(seal.replicaId())) {
            throw wrongType(statement, seal).orElseGet(() -> wrongMinerOrSector(statement, file.sectorNumber()));
        }
        return new PoRepCheck(statement, seal).check();
    }

    /** The seal type goes into replica_id, as the miner and the sector do. */
    private static Optional<SluiceException> wrongType(PoRepStatement asked, SealOutput seal) {
        return RegisteredProof.all(ProofKind.POREP).stream()
                .filter(type -> asked.as(type).replicaId().equals(seal.replicaId()))
                .findFirst()
                .map(type -> new SluiceException("wrong proof type: the sector was sealed as " + type
                        + ", but the C1 output says " + asked.proof()));
    }

    private static SluiceException wrongMinerOrSector(PoRepStatement statement, long fileSector) {
        String hint = fileSector == statement.sectorNumber()
                ? "check the miner id"
                : "the file's SectorNum is " + Long.toUnsignedString(fileSector);
        return new SluiceException(
                "wrong miner or sector: the C1 output's replica_id is not that of miner %s, sector %s (%s)"
                        .formatted(
                                Long.toUnsignedString(statement.minerId()),
                                Long.toUnsignedString(statement.sectorNumber()),
                                hint));
    }

    private CheckedRequest check() {
        if (!Poseidon.hash(treeC.root(), treeR.root()).equals(seal.commR())) {
            throw new SluiceException(
                    "bad vanilla proof in partition 0, challenge 0: the roots of trees C and R do not hash to comm_r");
        }
        List<List<Long>> nodes = IntStream.range(0, statement.partitions())
                .mapToObj(statement::challenges)
                .toList();
        requireSameSeed(nodes);
        Challenges.checkAll(
                statement.circuit(),
                (partition, i) -> checkChallenge(
                        seal.partitions().get(partition).get(i),
                        nodes.get(partition).get(i)));
        return new CheckedRequest(
                statement, seal.partitions().stream().map(this::input).toList());
    }

    private void requireSameSeed(List<List<Long>> nodes) {
        List<MerkleProof> paths = seal.partitions().stream()
                .flatMap(List::stream)
                .map(SealOutput.Challenge::replica)
                .toList();
        List<Long> opened = paths.stream().map(proof -> proof.path().index()).toList();
        if (!opened.equals(nodes.stream().flatMap(List::stream).toList())
                && paths.stream().allMatch(treeR::holds)) {
            throw new SluiceException("wrong seed: the C1 output's paths lead to its comm_r, but open other nodes than"
                    + " its seed challenges. Run commit phase 1 again");
        }
    }

    private void checkChallenge(SealOutput.Challenge challenge, long node) {
        treeD.require("the tree D proof", challenge.data(), node);
        treeR.require("the tree R proof", challenge.replica(), node);
        SealOutput.Columns columns = challenge.columns();
        checkColumn("the node's column", columns.own(), node);
        List<SealOutput.Column> parents = Stream.concat(
                        columns.drgParents().stream(), columns.expanderParents().stream())
                .toList();
        List<Long> parentNodes = graph.parents(node);
        for (int i = 0; i < parents.size(); i++) {
            String parent = i < DRG_PARENTS ? "DRG parent " + i : "expander parent " + (i - DRG_PARENTS);
            checkColumn("the column of " + parent, parents.get(i), parentNodes.get(i));
        }
        checkLabels(
                challenge, node, parents.stream().map(SealOutput.Column::labels).toList());
        Fr key = columns.own().labels().getLast();
        if (!key.add(challenge.data().leaf()).equals(challenge.replica().leaf())) {
            throw new SluiceException("the replica leaf is not the data leaf plus the last label");
        }
    }

    private void checkColumn(String subject, SealOutput.Column column, long node) {
        MerkleProof inclusion = column.inclusion();
        treeC.require(subject, inclusion, node);
        if (!Poseidon.hash(column.labels()).equals(inclusion.leaf())) {
            throw new SluiceException(subject + " does not hash to its leaf in tree C");
        }
    }

    private void checkLabels(SealOutput.Challenge challenge, long node, List<List<Fr>> parentColumns) {
        List<Fr> labels = challenge.columns().own().labels();
        for (int layer = 1; layer <= labels.size(); layer++) {
            Labeling labeling = Labeling.of(layer, node, parentColumns);
            if (!labeling.label(seal.replicaId()).equals(labels.get(layer - 1))) {
                throw new SluiceException(
                        "the label of node " + node + " in layer " + layer + " is not the hash of its parents");
            }
            if (!labeling.equals(challenge.labelings().get(layer - 1))) {
                throw new SluiceException("the labeling proof of layer " + layer + " disagrees with the columns");
            }
        }
        if (!challenge.encoding().equals(challenge.labelings().getLast())) {
            throw new SluiceException("the encoding proof disagrees with the last layer's labeling proof");
        }
    }

    private PoRepInput input(List<SealOutput.Challenge> partition) {
        List<PoRepInput.Challenge> challenges = partition.stream()
                .map(challenge -> new PoRepInput.Challenge(
                        challenge.data().opening(),
                        columns(challenge.columns().drgParents()),
                        columns(challenge.columns().expanderParents()),
                        challenge.replica().path(),
                        challenge.columns().own().inclusion().path()))
                .toList();
        return new PoRepInput(
                statement.circuit(),
                seal.replicaId(),
                seal.commD(),
                seal.commR(),
                treeC.root(),
                treeR.root(),
                challenges);
    }

    private static List<PoRepInput.Column> columns(List<SealOutput.Column> columns) {
        return columns.stream()
                .map(column -> new PoRepInput.Column(
                        column.labels(), column.inclusion().path()))
                .toList();
    }
}
