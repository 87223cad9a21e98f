package sluice.filecoin.gadget;

import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import sluice.groth16.shape.Rows;
import sluice.groth16.shape.Shape;
import sluice.groth16.shape.Witness;
import sluice.groth16.synthesis.Circuit;
import sluice.groth16.synthesis.ConstraintSystem;
import sluice.groth16.synthesis.Floorplan;
import sluice.groth16.synthesis.ShapeRecorder;

/** A gadget run in both ways, with what it returned while its witness was written. */
record Synthesized<T>(Shape shape, Witness witness, T result) {
    static <T> Synthesized<T> of(Function<ConstraintSystem, T> gadget) {
        AtomicReference<T> result = new AtomicReference<>();
        Circuit circuit = cs -> {
            result.set(gadget.apply(cs));
            return Circuit.Body.NONE;
        };
        Shape shape = ShapeRecorder.record(circuit);
        MemorySegment target =
                MemorySegment.ofArray(new byte[(int) shape.witnessLayout().bytes()]);
        Witness witness = Floorplan.of(circuit).write(circuit, target, Runnable::run, () -> {});
        return new Synthesized<>(shape, witness, result.get());
    }

    boolean isSatisfied() {
        return Rows.firstUnsatisfied(shape, witness).isEmpty();
    }

    int rows() {
        return shape.constraints();
    }
}
