package sluice.synth;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Function;
import sluice.actors.model.WorkClass;
import sluice.filecoin.CircuitId;
import sluice.filecoin.ProofKind;
import sluice.filecoin.circuit.Circuits;

/** The witnesses of Filecoin's twenty circuits. */
public record FilecoinSynthesizer(Function<ProofKind, WorkClass> classes) implements Synthesizer {

    @Override
    public WorkClass work(String circuit) {
        return classes.apply(CircuitId.parse(circuit).kind());
    }

    @Override
    public List<String> circuits() {
        return CircuitId.all().stream().map(CircuitId::toString).toList();
    }

    @Override
    public long witnessBytes(String circuit) {
        return Circuits.layout(CircuitId.parse(circuit)).bytes();
    }

    /** Measuring a layout runs the circuit's code, and derives its hash constants. */
    @Override
    public void warm(String circuit) {
        witnessBytes(circuit);
    }

    @Override
    public void synthesize(String circuit, byte[] input, MemorySegment target, Executor helpers, Runnable checkpoint) {
        Circuits.synthesize(CircuitId.parse(circuit), input, target, helpers, checkpoint);
    }
}
