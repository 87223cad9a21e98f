package sluice.groth16.synthesis;

import java.util.function.Consumer;
import sluice.groth16.field.Fr;
import sluice.groth16.shape.Shape;

/**
 * What a gadget allocates variables in and adds rows to. Variables are numbered as in {@link Shape}, and aux variables
 * are consecutive in the order of the calls.
 *
 * <p>Which calls a gadget makes must never depend on a value: a shape is recorded from a blank input.
 */
public sealed interface ConstraintSystem permits TemplateRecorder, WitnessWriter {
    /** Allocates a public input. */
    int input(Fr value);

    /** Allocates an aux variable that is a full field element. */
    int scalar(Fr value);

    /**
     * Allocates a run of full field elements, and returns the first variable.
     *
     * @param words four for each canonical value, least significant first
     */
    int scalars(long[] words);

    /**
     * Whether the witness is partial. Then a gadget calls {@link #leaveOut} for the scalars that its rows derive, by the
     * rule of {@link sluice.groth16.shape.Derivation}, and need not compute them.
     */
    boolean isPartial();

    /** Allocates a run of scalars that a partial witness lacks, and returns the first variable. */
    int leaveOut(int count);

    /**
     * Allocates up to 64 aux variables that the gadget's rows hold to 0 or 1, and returns the first.
     *
     * @param values the first variable's value is the lowest bit; bits from {@code count} upward are ignored
     */
    int bits(long values, int count);

    /** Runs the action if a shape is being recorded, so that a witness never pays for a linear combination. */
    void constrain(Consumer<RowSink> action);

    /** Whether rows are kept. If not, a gadget can skip tracking which variable holds what. */
    boolean isRecording();
}
