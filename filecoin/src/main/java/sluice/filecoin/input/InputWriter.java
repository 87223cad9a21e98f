package sluice.filecoin.input;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import sluice.filecoin.CircuitId;
import sluice.filecoin.TreeShape;
import sluice.groth16.field.Fr;

/**
 * Encodes a partition's input: a version byte, the circuit id padded to 15 bytes, then the record's components in
 * order. The circuit fixes every count, so none is written. A path is its leaf's index, then its siblings.
 */
final class InputWriter {
    static final byte VERSION = 1;
    static final int ID_BYTES = 15;

    private final ByteBuffer out;

    InputWriter(CircuitId circuit) {
        out = ByteBuffer.allocate(length(circuit));
        out.put(VERSION).put(Arrays.copyOf(circuit.toString().getBytes(US_ASCII), ID_BYTES));
    }

    static int length(CircuitId circuit) {
        int path = pathLength(circuit.replicaTree());
        int replicaOpening = Fr.BYTES + path;
        int dataOpening = Fr.BYTES + pathLength(circuit.dataTree());
        int parents = (CircuitId.DRG_PARENTS + CircuitId.EXPANDER_PARENTS) * (circuit.layers() * Fr.BYTES + path);
        int body = switch (circuit.kind()) {
            case POREP -> 5 * Fr.BYTES + circuit.challenges() * (dataOpening + parents + 2 * path);
            case SNAP ->
                Integer.BYTES
                        + (6 + circuit.apexLeaves()) * Fr.BYTES
                        + circuit.challenges() * (dataOpening + 2 * replicaOpening);
            case WINDOW_POST, WINNING_POST ->
                circuit.sectors() * (3 * Fr.BYTES + circuit.challenges() * replicaOpening);
        };
        return 1 + ID_BYTES + body;
    }

    byte[] write(PartitionInput input) {
        switch (input) {
            case PoRepInput porep -> porep(porep);
            case SnapInput snap -> snap(snap);
            case PostInput post -> post(post);
        }
        if (out.hasRemaining()) {
            throw new IllegalArgumentException("the input does not fill " + input.circuit());
        }
        return out.array();
    }

    private void porep(PoRepInput input) {
        elements(List.of(input.replicaId(), input.commD(), input.commR(), input.commC(), input.commRLast()));
        for (PoRepInput.Challenge challenge : input.challenges()) {
            opening(challenge.data());
            challenge.drgParents().forEach(this::column);
            challenge.expanderParents().forEach(this::column);
            challenge.replicaPath().writeTo(out);
            challenge.columnPath().writeTo(out);
        }
    }

    private void snap(SnapInput input) {
        out.putInt(input.partition());
        elements(List.of(input.commROld(), input.commDNew(), input.commRNew()));
        elements(List.of(input.commC(), input.rootROld(), input.rootRNew()));
        elements(input.apexLeaves());
        for (SnapInput.Challenge challenge : input.challenges()) {
            opening(challenge.oldReplica());
            opening(challenge.newData());
            opening(challenge.newReplica());
        }
    }

    private void post(PostInput input) {
        for (PostInput.Sector sector : input.sectors()) {
            elements(List.of(sector.commR(), sector.commC(), sector.commRLast()));
            sector.openings().forEach(this::opening);
        }
    }

    private void column(PoRepInput.Column column) {
        elements(column.labels());
        column.path().writeTo(out);
    }

    private void opening(Opening opening) {
        out.put(opening.leaf().toBytes());
        opening.path().writeTo(out);
    }

    private void elements(List<Fr> elements) {
        elements.forEach(element -> out.put(element.toBytes()));
    }

    private static int pathLength(TreeShape shape) {
        return Integer.BYTES + shape.siblings() * Fr.BYTES;
    }
}
