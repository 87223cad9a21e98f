package sluice.filecoin.input;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import sluice.filecoin.CircuitId;
import sluice.filecoin.TreeShape;
import sluice.groth16.SluiceException;
import sluice.groth16.field.Fr;

/** Decodes what {@link InputWriter} wrote. Arguments are evaluated left to right, which is the order on the wire. */
final class InputReader {
    private final CircuitId circuit;
    private final ByteBuffer in;

    InputReader(byte[] bytes) {
        if (bytes.length <= InputWriter.ID_BYTES || bytes[0] != InputWriter.VERSION) {
            throw new SluiceException("not a partition input of version " + InputWriter.VERSION);
        }
        circuit = CircuitId.parse(new String(bytes, 1, InputWriter.ID_BYTES, US_ASCII).trim());
        if (bytes.length != InputWriter.length(circuit)) {
            throw new SluiceException("a partition input of %s has %d bytes, not %d"
                    .formatted(circuit, InputWriter.length(circuit), bytes.length));
        }
        in = ByteBuffer.wrap(bytes).position(1 + InputWriter.ID_BYTES);
    }

    PartitionInput read() {
        return switch (circuit.kind()) {
            case POREP -> porep();
            case SNAP -> snap();
            case WINDOW_POST, WINNING_POST -> new PostInput(circuit, repeat(circuit.sectors(), this::sector));
        };
    }

    private PoRepInput porep() {
        return new PoRepInput(
                circuit,
                element(),
                element(),
                element(),
                element(),
                element(),
                repeat(circuit.challenges(), this::porepChallenge));
    }

    private PoRepInput.Challenge porepChallenge() {
        return new PoRepInput.Challenge(
                opening(circuit.dataTree()),
                repeat(CircuitId.DRG_PARENTS, this::column),
                repeat(CircuitId.EXPANDER_PARENTS, this::column),
                MerklePath.read(in, circuit.replicaTree()),
                MerklePath.read(in, circuit.replicaTree()));
    }

    private PoRepInput.Column column() {
        return new PoRepInput.Column(
                repeat(circuit.layers(), this::element), MerklePath.read(in, circuit.replicaTree()));
    }

    private SnapInput snap() {
        return new SnapInput(
                circuit,
                in.getInt(),
                element(),
                element(),
                element(),
                element(),
                element(),
                element(),
                repeat(circuit.apexLeaves(), this::element),
                repeat(circuit.challenges(), this::snapChallenge));
    }

    private SnapInput.Challenge snapChallenge() {
        return new SnapInput.Challenge(
                opening(circuit.replicaTree()), opening(circuit.dataTree()), opening(circuit.replicaTree()));
    }

    private PostInput.Sector sector() {
        return new PostInput.Sector(
                element(), element(), element(), repeat(circuit.challenges(), () -> opening(circuit.replicaTree())));
    }

    private Opening opening(TreeShape shape) {
        return new Opening(element(), MerklePath.read(in, shape));
    }

    private Fr element() {
        byte[] bytes = new byte[Fr.BYTES];
        in.get(bytes);
        return Fr.fromBytes(bytes);
    }

    private static <T> List<T> repeat(int count, Supplier<T> next) {
        return IntStream.range(0, count).mapToObj(_ -> next.get()).toList();
    }
}
