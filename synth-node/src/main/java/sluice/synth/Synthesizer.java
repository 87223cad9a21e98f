package sluice.synth;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.concurrent.Executor;
import sluice.actors.model.WorkClass;

/** Computes witnesses. Its calls block, and come from several threads at once. */
public interface Synthesizer {
    List<String> circuits();

    WorkClass work(String circuit);

    long witnessBytes(String circuit);

    /** Does whatever would otherwise make the first witness of a circuit slow. */
    default void warm(String circuit) {}

    /**
     * Writes one partition's witness. Nothing touches the target once this has returned or thrown.
     *
     * @param helpers threads that may share the work; the caller may be one of them
     * @param checkpoint to be run between pieces of work, on any thread; it may wait, or throw to cancel
     * @throws SluiceException if the input cannot be used, here or anywhere
     */
    void synthesize(String circuit, byte[] input, MemorySegment target, Executor helpers, Runnable checkpoint);
}
