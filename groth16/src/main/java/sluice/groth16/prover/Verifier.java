package sluice.groth16.prover;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;
import sluice.groth16.SluiceException;
import sluice.groth16.Workers;
import sluice.groth16.curve.Curve;
import sluice.groth16.curve.Pairing;
import sluice.groth16.curve.Point;
import sluice.groth16.curve.PointSum;
import sluice.groth16.field.Fr;
import sluice.groth16.params.VerifyingKey;

/** Checks proofs under one key. Any number of threads may share it. */
public final class Verifier {
    /** From so many on, as in a WindowPoSt, all cores add up the inputs. Otherwise the calling thread does everything. */
    private static final int MANY_INPUTS = 10_000;

    private final VerifyingKey key;

    public Verifier(VerifyingKey key) {
        this.key = key;
    }

    /**
     * Whether e(A, B) = e(α, β) · e(Σ input·IC, γ) · e(C, δ).
     *
     * @param publicInputs without the constant ONE
     * @throws SluiceException if the key is for another number of inputs
     */
    public boolean verify(Proof proof, List<Fr> publicInputs) {
        if (publicInputs.size() != key.inputs() - 1) {
            throw new SluiceException("the verifying key is for another circuit: it takes %d public inputs, not %d"
                    .formatted(key.inputs() - 1, publicInputs.size()));
        }
        return new Pairing(proof.a(), proof.b())
                .equalsProductOf(List.of(
                        new Pairing(key.alpha(), key.beta()),
                        new Pairing(inputSum(publicInputs), key.gamma()),
                        new Pairing(proof.c(), key.delta())));
    }

    /** Assembles, blinds and checks a backend's sums. Empty if they do not prove the statement, whatever their bytes. */
    public Optional<Proof> finish(GroupSums sums, List<Fr> publicInputs) {
        return Proof.unblinded(sums, key).map(proof -> proof.blind(key)).filter(proof -> verify(proof, publicInputs));
    }

    private Point inputSum(List<Fr> publicInputs) {
        long pointBytes = Curve.G1.pointBytes();
        try (Arena arena = Arena.ofConfined();
                Workers workers =
                        key.inputs() < MANY_INPUTS ? new Workers("verifier", 1) : Workers.onAllCores("verifier")) {
            MemorySegment bases = arena.allocate(key.inputs() * pointBytes, Long.BYTES);
            for (int input = 0; input < key.inputs(); input++) {
                key.inputBases().get(input).writeDecoded(bases, input * pointBytes);
            }
            try (PointSum sum = new PointSum(Curve.G1, bases, workers)) {
                sum.add(0);
                int input = 1;
                for (Fr value : publicInputs) {
                    sum.add(input++, MemorySegment.ofArray(value.toBytes()), 0);
                }
                return sum.total();
            }
        }
    }
}
