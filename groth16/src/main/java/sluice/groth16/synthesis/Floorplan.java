package sluice.groth16.synthesis;

import java.lang.foreign.MemorySegment;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import sluice.groth16.shape.Witness;
import sluice.groth16.shape.WitnessLayout;

/**
 * Where a circuit's header and each copy of its body lie in a witness. That is all it takes to write the copies in
 * parallel, so a machine that only makes witnesses never holds a shape.
 */
public final class Floorplan {
    private final Extent headerEnd;
    private final Extent body;
    private final int copies;
    private final boolean partial;

    private Floorplan(Extent headerEnd, Extent body, int copies, boolean partial) {
        this.partial = partial;
        this.headerEnd = headerEnd;
        this.body = body;
        this.copies = copies;
    }

    /** Counts the variables of the header and of one copy. The values are ignored, so a blank input will do. */
    public static Floorplan of(Circuit circuit) {
        return of(circuit, false);
    }

    /** The same for partial witnesses. */
    public static Floorplan ofPartial(Circuit circuit) {
        return of(circuit, true);
    }

    private static Floorplan of(Circuit circuit, boolean partial) {
        WitnessWriter counter = WitnessWriter.counting(Extent.START, partial);
        Circuit.Body body = circuit.header(counter);
        Extent headerEnd = counter.position();
        if (body.copies() > 0) {
            body.synthesize(counter, 0);
        }
        return new Floorplan(headerEnd, counter.position().minus(headerEnd), body.copies(), partial);
    }

    public WitnessLayout layout() {
        Extent end = startOf(copies);
        return new WitnessLayout(end.inputs(), end.aux(), end.scalarAux());
    }

    /**
     * Writes every byte of the circuit's witness at the start of the target, whatever that held before. No thread
     * touches the target once this has returned or thrown.
     *
     * @param helpers is offered one task for each copy. The calling thread works too, and never waits for a task that
     *     has not started, so it may itself belong to this executor
     * @param checkpoint runs before each copy, on the thread that writes it, and may throw to abandon the witness
     */
    public Witness write(Circuit circuit, MemorySegment target, Executor helpers, Runnable checkpoint) {
        Witness witness = new Witness(layout(), target);
        WitnessWriter.prepare(witness);

        WitnessWriter header = WitnessWriter.into(witness, Extent.START, partial);
        Circuit.Body repeated = circuit.header(header);
        expectEnd(header, headerEnd);
        if (repeated.copies() != copies) {
            throw new IllegalStateException("the circuit has " + repeated.copies() + " copies, its plan " + copies);
        }

        WitnessWriter[] writers = new WitnessWriter[copies];
        SharedLoop.run(copies, helpers, copy -> {
            checkpoint.run();
            writers[copy] = WitnessWriter.into(witness, startOf(copy), partial);
            repeated.synthesize(writers[copy], copy);
            expectEnd(writers[copy], startOf(copy + 1));
        });
        header.mergeTail();
        Stream.of(writers).forEach(WitnessWriter::mergeTail);
        return witness;
    }

    private Extent startOf(int copy) {
        return headerEnd.plus(copy, body);
    }

    private static void expectEnd(WitnessWriter writer, Extent end) {
        if (!writer.position().equals(end)) {
            throw new IllegalStateException("a part of the circuit ends at " + writer.position() + ", not at " + end);
        }
    }
}
