package sluice.filecoin.circuit;

import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import sluice.filecoin.CircuitId;
import sluice.filecoin.ProofKind;
import sluice.filecoin.input.PartitionInput;
import sluice.filecoin.input.PoRepInput;
import sluice.filecoin.input.PostInput;
import sluice.filecoin.input.SnapInput;
import sluice.groth16.SluiceException;
import sluice.groth16.shape.Shape;
import sluice.groth16.shape.Witness;
import sluice.groth16.shape.WitnessLayout;
import sluice.groth16.synthesis.Circuit;
import sluice.groth16.synthesis.Floorplan;
import sluice.groth16.synthesis.ShapeRecorder;

/** The shapes and witnesses of Filecoin's circuits. Every method may be called from any thread. */
public final class Circuits {
    private static final Map<CircuitId, Floorplan> FLOORPLANS = new ConcurrentHashMap<>();

    private Circuits() {}

    /** Records the shape, which takes seconds. {@link ShapeCache} does so only once. */
    static Shape shape(CircuitId circuit) {
        return forWitnessesOf(circuit, ShapeRecorder.record(circuitOf(BlankInputs.of(circuit))));
    }

    /** Makes a shape that was recorded or stored take the witnesses that are written here. */
    static Shape forWitnessesOf(CircuitId circuit, Shape shape) {
        return isPartial(circuit) && shape.solver().isEmpty() ? shape.withPartialWitnesses() : shape;
    }

    /** The layout of the circuit's witnesses, without any shape. The first call costs about one challenge's work. */
    public static WitnessLayout layout(CircuitId circuit) {
        return floorplan(circuit).layout();
    }

    /**
     * Writes one partition's witness at the start of the target, whatever that held before. The input is not checked:
     * a false one gives a witness that fails some row. No thread touches the target once this has returned or thrown.
     *
     * @param partitionInput what {@link PartitionInput#toBytes} wrote
     * @param target at least {@code layout(circuit).bytes()} long, and open to the helpers' threads
     * @param helpers is offered a task for each challenge or sector. The calling thread works too and may itself belong
     *     to this executor; {@code Runnable::run} keeps all the work on it
     * @param checkpoint runs before each challenge or sector, on any of those threads, and may throw to cancel
     */
    public static Witness synthesize(
            CircuitId circuit, byte[] partitionInput, MemorySegment target, Executor helpers, Runnable checkpoint) {
        PartitionInput input = PartitionInput.fromBytes(partitionInput);
        if (!input.circuit().equals(circuit)) {
            throw new SluiceException("the partition input is for " + input.circuit() + ", not " + circuit);
        }
        return floorplan(circuit).write(circuitOf(input), target, helpers, checkpoint);
    }

    private static Floorplan floorplan(CircuitId circuit) {
        return FLOORPLANS.computeIfAbsent(circuit, _ -> {
            Circuit blank = circuitOf(BlankInputs.of(circuit));
            return isPartial(circuit) ? Floorplan.ofPartial(blank) : Floorplan.of(blank);
        });
    }

    /** A WindowPoSt's prover does its own hashing, which makes a 32 GiB witness 70 MB in place of 4 GB. */
    private static boolean isPartial(CircuitId circuit) {
        return circuit.kind() == ProofKind.WINDOW_POST;
    }

    private static Circuit circuitOf(PartitionInput input) {
        return switch (input) {
            case PoRepInput porep -> new PoRepCircuit(porep);
            case SnapInput snap -> new SnapCircuit(snap);
            case PostInput post -> new PostCircuit(post);
        };
    }
}
