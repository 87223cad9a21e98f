package sluice.filecoin.request;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import sluice.filecoin.CircuitId;
import sluice.filecoin.RegisteredProof;
import sluice.filecoin.hash.Poseidon;
import sluice.filecoin.hash.Sha254;
import sluice.filecoin.input.SnapInput;
import sluice.filecoin.statement.Bytes32;
import sluice.filecoin.statement.SnapStatement;
import sluice.filecoin.vanilla.Bincode;
import sluice.filecoin.vanilla.SnapEncoding;
import sluice.filecoin.vanilla.UpdateProof;
import sluice.groth16.SluiceException;
import sluice.groth16.field.Fr;

/** Checks the partition proofs of a SnapDeals update. */
final class SnapCheck {
    private final SnapStatement statement;
    private final CircuitId circuit;
    private final List<UpdateProof> proofs;
    private final SnapEncoding encoding;
    private final TreeCheck oldTree;
    private final TreeCheck dataTree;
    private final TreeCheck newTree;

    private SnapCheck(SnapStatement statement, List<UpdateProof> proofs) {
        this.statement = statement;
        this.proofs = proofs;
        circuit = statement.circuit();
        encoding = new SnapEncoding(circuit, statement.commROld(), statement.commDNew());
        UpdateProof.Challenge first = proofs.getFirst().challenges().getFirst();
        oldTree =
                TreeCheck.poseidon("the old replica's root", first.oldReplica().root());
        dataTree = TreeCheck.sha("comm_d_new", statement.commDNew());
        newTree =
                TreeCheck.poseidon("the new replica's root", first.newReplica().root());
    }

    static CheckedRequest run(ProofRequest request) {
        RegisteredProof type = request.proofType();
        SnapStatement statement = new SnapStatement(
                type,
                ProofRequest.element("comm_r_old", request.commROld()),
                ProofRequest.element("comm_r_new", request.commRNew()),
                ProofRequest.element("comm_d_new", request.commDNew()));
        List<UpdateProof> proofs = new ArrayList<>();
        for (byte[] entry : request.entries(type.circuit())) {
            Bincode.requireLength(type.circuit(), entry, proofs.size());
            try {
                proofs.add(UpdateProof.read(type.circuit(), entry));
            } catch (SluiceException e) {
                throw bad(proofs.size(), String.valueOf(e.getMessage()));
            }
        }
        requireSameUpdate(statement, proofs);
        return new SnapCheck(statement, proofs).check();
    }

    /** Proofs that hold under their own commitments, in their own order, show that the mistake is the request's. */
    private static void requireSameUpdate(SnapStatement asked, List<UpdateProof> given) {
        List<UpdateProof> sorted = given.stream()
                .sorted(Comparator.comparingLong(proof ->
                        proof.challenges().getFirst().oldReplica().path().index()))
                .toList();
        Fr commC = sorted.getFirst().commC();
        UpdateProof.Challenge first = sorted.getFirst().challenges().getFirst();
        var own = new SnapStatement(
                asked.proof(),
                Poseidon.hash(commC, first.oldReplica().root()),
                Poseidon.hash(commC, first.newReplica().root()),
                first.newData().root());
        if ((own.equals(asked) && sorted.equals(given)) || !new SnapCheck(own, sorted).holds()) {
            return;
        }
        String mistakes = Stream.of(
                        mistake("comm_r_old", asked.commROld(), own.commROld()),
                        mistake("comm_r_new", asked.commRNew(), own.commRNew()),
                        mistake("comm_d_new", asked.commDNew(), own.commDNew()),
                        sorted.equals(given) ? "" : "they must come in the order of their partitions")
                .filter(mistake -> !mistake.isEmpty())
                .collect(Collectors.joining(", and "));
        throw new SluiceException("the vanilla proofs are sound, but the request does not fit them: " + mistakes);
    }

    private static String mistake(String name, Fr asked, Fr own) {
        return asked.equals(own)
                ? ""
                : "their " + name + " is " + Bytes32.of(own.toBytes()).hex();
    }

    private boolean holds() {
        try {
            var _ = check();
            return true;
        } catch (SluiceException _) {
            return false;
        }
    }

    private CheckedRequest check() {
        IntStream.range(0, proofs.size()).forEach(this::checkCommitments);
        List<List<Long>> nodes = IntStream.range(0, proofs.size())
                .mapToObj(statement::challenges)
                .toList();
        Challenges.checkAll(
                circuit,
                (partition, i) -> checkChallenge(
                        proofs.get(partition).challenges().get(i),
                        nodes.get(partition).get(i)));
        IntStream.range(0, proofs.size()).forEach(this::checkApex);
        return new CheckedRequest(
                statement,
                IntStream.range(0, proofs.size()).mapToObj(this::input).toList());
    }

    private void checkCommitments(int partition) {
        Fr commC = proofs.get(partition).commC();
        if (!Poseidon.hash(commC, oldTree.root()).equals(statement.commROld())) {
            throw bad(partition, "comm_c and the old replica's root do not hash to the request's comm_r_old");
        }
        if (!Poseidon.hash(commC, newTree.root()).equals(statement.commRNew())) {
            throw bad(partition, "comm_c and the new replica's root do not hash to the request's comm_r_new");
        }
    }

    private void checkChallenge(UpdateProof.Challenge challenge, long node) {
        oldTree.require("the old replica's proof", challenge.oldReplica(), node);
        dataTree.require("the new data's proof", challenge.newData(), node);
        newTree.require("the new replica's proof", challenge.newReplica(), node);
        Fr encoded = encoding.encode(
                node, challenge.oldReplica().leaf(), challenge.newData().leaf());
        if (!encoded.equals(challenge.newReplica().leaf())) {
            throw new SluiceException("the new replica's leaf " + node + " is not the old one with the data encoded");
        }
    }

    /** The data paths are known to be good, so apex leaves with the same root are the nodes that those paths cross. */
    private void checkApex(int partition) {
        UpdateProof proof = proofs.get(partition);
        List<Fr> row = proof.apexLeaves();
        while (row.size() > 1) {
            row = row.stream()
                    .gather(Gatherers.windowFixed(2))
                    .map(Sha254::hash)
                    .toList();
        }
        int height = circuit.size().nodeBits() - circuit.partitionBits();
        if (!row.getFirst().equals(dataTree.node(proof.challenges().getFirst().newData(), height))) {
            throw bad(partition, "the apex leaves do not lead to comm_d_new");
        }
    }

    private SnapInput input(int partition) {
        UpdateProof proof = proofs.get(partition);
        List<SnapInput.Challenge> challenges = proof.challenges().stream()
                .map(challenge -> new SnapInput.Challenge(
                        challenge.oldReplica().opening(),
                        challenge.newData().opening(),
                        challenge.newReplica().opening()))
                .toList();
        return new SnapInput(
                circuit,
                partition,
                statement.commROld(),
                statement.commDNew(),
                statement.commRNew(),
                proof.commC(),
                oldTree.root(),
                newTree.root(),
                proof.apexLeaves(),
                challenges);
    }

    private static SluiceException bad(int partition, String what) {
        return new SluiceException("bad vanilla proof in partition " + partition + ": " + what);
    }
}
