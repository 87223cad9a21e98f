package sluice.filecoin.vanilla;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.List;
import sluice.filecoin.RegisteredProof;
import sluice.filecoin.input.MerklePath;
import sluice.groth16.field.Fr;

/** Writes a commit-phase-1 output byte for byte as the official crates do. */
final class SealOutputWriter {
    @FunctionalInterface
    private interface Item<T> {
        void write(T item) throws IOException;
    }

    private final JsonGenerator out;

    SealOutputWriter(JsonGenerator out) {
        this.out = out;
    }

    void write(SealOutput seal) throws IOException {
        out.writeStartObject();
        out.writeStringField("registered_proof", seal.proof().name());
        out.writeObjectFieldStart("vanilla_proofs");
        String sizeKey = new RegisteredProof(
                        RegisteredProof.Version.SEAL_V1, seal.proof().size())
                .name();
        field(sizeKey, seal.partitions(), all -> list(all, partition -> list(partition, this::challenge)));
        out.writeEndObject();
        field("comm_r", seal.commR(), this::element);
        field("comm_d", seal.commD(), this::element);
        field("replica_id", seal.replicaId(), this::element);
        field("seed", seal.seed().bytes(), this::bytes);
        field("ticket", seal.ticket().bytes(), this::bytes);
        out.writeEndObject();
    }

    private void challenge(SealOutput.Challenge challenge) throws IOException {
        out.writeStartObject();
        field("comm_d_proofs", challenge.data(), this::merkleProof);
        field("comm_r_last_proof", challenge.replica(), this::merkleProof);
        out.writeObjectFieldStart("replica_column_proofs");
        field("c_x", challenge.columns().own(), this::column);
        listField("drg_parents", challenge.columns().drgParents(), this::column);
        listField("exp_parents", challenge.columns().expanderParents(), this::column);
        out.writeEndObject();
        listField("labeling_proofs", challenge.labelings(), this::labeling);
        field("encoding_proof", challenge.encoding(), this::labeling);
        out.writeEndObject();
    }

    private void column(SealOutput.Column column) throws IOException {
        out.writeStartObject();
        out.writeObjectFieldStart("column");
        out.writeNumberField("index", column.inclusion().path().index());
        listField("rows", column.labels(), this::element);
        out.writeNullField("_h");
        out.writeEndObject();
        field("inclusion_proof", column.inclusion(), this::merkleProof);
        out.writeEndObject();
    }

    private void labeling(Labeling labeling) throws IOException {
        out.writeStartObject();
        listField("parents", labeling.slots(), this::element);
        out.writeNumberField("layer_index", labeling.layer());
        out.writeNumberField("node", labeling.node());
        out.writeEndObject();
    }

    private void merkleProof(MerkleProof proof) throws IOException {
        ProofLayout layout = ProofLayout.of(proof.path().shape());
        out.writeStartObject();
        out.writeObjectFieldStart("data");
        out.writeObjectFieldStart(layout.variant);
        if (layout.rootFirst()) {
            rootAndLeaf(proof);
        }
        for (ProofLayout.Run run : layout.runs(proof.path().shape())) {
            run(proof.path(), run);
        }
        if (!layout.rootFirst()) {
            rootAndLeaf(proof);
        }
        out.writeEndObject();
        out.writeEndObject();
        out.writeEndObject();
    }

    private void rootAndLeaf(MerkleProof proof) throws IOException {
        field("root", proof.root(), this::element);
        field("leaf", proof.leaf(), this::element);
    }

    private void run(MerklePath path, ProofLayout.Run run) throws IOException {
        out.writeObjectFieldStart(run.key());
        out.writeArrayFieldStart("path");
        for (int level = run.from(); level < run.to(); level++) {
            out.writeStartObject();
            listField("hashes", path.siblings(level), this::element);
            out.writeNumberField("index", path.position(level));
            out.writeEndObject();
        }
        out.writeEndArray();
        out.writeEndObject();
    }

    private void element(Fr element) throws IOException {
        bytes(element.toBytes());
    }

    private void bytes(byte[] bytes) throws IOException {
        out.writeStartArray();
        for (byte value : bytes) {
            out.writeNumber(Byte.toUnsignedInt(value));
        }
        out.writeEndArray();
    }

    private <T> void field(String key, T value, Item<T> writer) throws IOException {
        out.writeFieldName(key);
        writer.write(value);
    }

    private <T> void listField(String key, List<T> items, Item<T> writer) throws IOException {
        out.writeFieldName(key);
        list(items, writer);
    }

    private <T> void list(List<T> items, Item<T> writer) throws IOException {
        out.writeStartArray();
        for (T item : items) {
            writer.write(item);
        }
        out.writeEndArray();
    }
}
