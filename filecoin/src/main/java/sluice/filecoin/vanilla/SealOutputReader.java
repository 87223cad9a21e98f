package sluice.filecoin.vanilla;

import static sluice.filecoin.vanilla.JsonReader.field;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import sluice.filecoin.CircuitId;
import sluice.filecoin.RegisteredProof;
import sluice.filecoin.TreeShape;
import sluice.filecoin.statement.Bytes32;
import sluice.filecoin.vanilla.JsonReader.Field;
import sluice.groth16.field.Fr;

/** Parses the JSON of a commit-phase-1 output. An instance reads the vanilla proofs, once their sector size is known. */
final class SealOutputReader {
    private record Proofs(CircuitId circuit, List<List<SealOutput.Challenge>> partitions) {}

    private final JsonReader in;
    private final CircuitId circuit;

    private SealOutputReader(JsonReader in, CircuitId circuit) {
        this.in = in;
        this.circuit = circuit;
    }

    /** Reads no further than the proof type. */
    static RegisteredProof peekType(JsonReader in) throws IOException {
        return in.peek("registered_proof", () -> type(in));
    }

    static SealOutput read(JsonReader in) throws IOException {
        var type = field("registered_proof", () -> type(in));
        var proofs = field("vanilla_proofs", () -> proofs(in));
        var commR = field("comm_r", in::element);
        var commD = field("comm_d", in::element);
        var replicaId = field("replica_id", in::element);
        var seed = field("seed", () -> Bytes32.of(in.bytes32()));
        var ticket = field("ticket", () -> Bytes32.of(in.bytes32()));
        in.object(type, proofs, commR, commD, replicaId, seed, ticket);
        if (!proofs.get().circuit().equals(type.get().circuit())) {
            throw in.error("its type is " + type.get() + ", but its vanilla proofs are for "
                    + proofs.get().circuit().size().title());
        }
        in.end();
        return new SealOutput(
                type.get(),
                proofs.get().partitions(),
                commR.get(),
                commD.get(),
                replicaId.get(),
                seed.get(),
                ticket.get());
    }

    /** Refuses a type that has no circuit here, before its 126 partitions are read. */
    private static RegisteredProof type(JsonReader in) throws IOException {
        RegisteredProof type = RegisteredProof.sealNamed(in.text());
        var _ = type.circuit();
        return type;
    }

    /** The proofs stand under a key that names their size, so they can be read before the proof type has been seen. */
    private static Proofs proofs(JsonReader in) throws IOException {
        CircuitId circuit = RegisteredProof.sealNamed(in.beginVariant()).circuit();
        SealOutputReader reader = new SealOutputReader(in, circuit);
        var partitions = in.list(circuit.partitions(), _ -> in.list(circuit.challenges(), _ -> reader.challenge()));
        in.endVariant();
        return new Proofs(circuit, partitions);
    }

    private SealOutput.Challenge challenge() throws IOException {
        var data = field("comm_d_proofs", () -> merkleProof(circuit.dataTree()));
        var replica = field("comm_r_last_proof", () -> merkleProof(circuit.replicaTree()));
        var columns = field("replica_column_proofs", this::columns);
        var labelings = field("labeling_proofs", () -> in.list(circuit.layers(), _ -> labeling()));
        var encoding = field("encoding_proof", this::labeling);
        in.object(data, replica, columns, labelings, encoding);
        return new SealOutput.Challenge(data.get(), replica.get(), columns.get(), labelings.get(), encoding.get());
    }

    private SealOutput.Columns columns() throws IOException {
        var own = field("c_x", this::column);
        var drg = field("drg_parents", () -> in.list(CircuitId.DRG_PARENTS, _ -> column()));
        var expander = field("exp_parents", () -> in.list(CircuitId.EXPANDER_PARENTS, _ -> column()));
        in.object(own, drg, expander);
        return new SealOutput.Columns(own.get(), drg.get(), expander.get());
    }

    /** The column's own {@code index} is passed over, as by the official verifier: its path says which node it is. */
    private SealOutput.Column column() throws IOException {
        var labels = field("column", () -> in.member("rows", () -> elements(circuit.layers())));
        var inclusion = field("inclusion_proof", () -> merkleProof(circuit.replicaTree()));
        in.object(labels, inclusion);
        return new SealOutput.Column(labels.get(), inclusion.get());
    }

    private Labeling labeling() throws IOException {
        var slots = field("parents", () -> elements(CircuitId.LABEL_SLOTS));
        var layer = field("layer_index", () -> (int) in.below(circuit.layers() + 1L));
        var node = field("node", () -> in.below(circuit.size().nodes()));
        in.object(slots, layer, node);
        return new Labeling(layer.get(), node.get(), slots.get());
    }

    private MerkleProof merkleProof(TreeShape shape) throws IOException {
        ProofLayout layout = ProofLayout.of(shape);
        PathBuilder path = new PathBuilder(shape);
        var root = field("root", in::element);
        var leaf = field("leaf", in::element);
        List<Field<?>> fields = new ArrayList<>(List.of(root, leaf));
        for (ProofLayout.Run run : layout.runs(shape)) {
            JsonReader.Item<?> level = i -> level(shape, run.from() + i, path);
            fields.add(field(run.key(), () -> in.member("path", () -> in.list(run.to() - run.from(), level))));
        }
        return in.member(
                "data",
                () -> in.member(layout.variant, () -> {
                    in.object(fields.toArray(Field<?>[]::new));
                    return new MerkleProof(root.get(), leaf.get(), path.build());
                }));
    }

    private PathBuilder level(TreeShape shape, int level, PathBuilder path) throws IOException {
        var siblings = field("hashes", () -> in.list(shape.arity(level) - 1, _ -> in.elementBytes()));
        var position = field("index", () -> (int) in.below(shape.arity(level)));
        in.object(siblings, position);
        for (int i = 0; i < siblings.get().size(); i++) {
            path.sibling(level, i, siblings.get().get(i));
        }
        path.position(level, position.get());
        return path;
    }

    private List<Fr> elements(int count) throws IOException {
        return in.list(count, _ -> in.element());
    }
}
