package sluice.gpu;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import sluice.groth16.SluiceException;
import sluice.groth16.blst.MemoryFile;
import sluice.groth16.field.Fr;
import sluice.groth16.params.GeneratorMultiplier;
import sluice.groth16.params.ParameterFile;
import sluice.groth16.params.ParameterGenerator;
import sluice.groth16.prover.Backend;
import sluice.groth16.prover.Checkpoint;
import sluice.groth16.prover.CpuBackend;
import sluice.groth16.prover.DeviceFaultException;
import sluice.groth16.prover.GroupSums;
import sluice.groth16.prover.LoadedCircuit;
import sluice.groth16.prover.Verifier;
import sluice.groth16.sample.SampleCircuits;
import sluice.groth16.shape.Shape;
import sluice.groth16.shape.Witness;

/**
 * A small circuit whose parameters are made on the CPU, so that a pairing check tells whether a device proves
 * correctly. It needs no files of the operator's.
 */
final class KnownAnswer {
    private static final long SEED = 1;
    private static @Nullable KnownAnswer shared;

    private final SampleCircuits.Sample sample = SampleCircuits.generate(SampleCircuits.Spec.SMALL, SEED);
    private final ParameterFile parameters;

    /** The parameters are in memory, so that a full disk does not keep a device from starting. */
    private KnownAnswer() throws IOException {
        Path file = MemoryFile.create("sluice").path();
        try (var cpu = new CpuBackend(1);
                GeneratorMultiplier multiplier = cpu.generatorMultiplier();
                FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
            ParameterGenerator.generate(sample.shape(), SEED, channel, multiplier);
        }
        parameters = ParameterFile.open(file);
    }

    /** Made on first use, and kept for the life of the process. */
    static synchronized KnownAnswer shared() {
        if (shared == null) {
            try {
                shared = new KnownAnswer();
            } catch (IOException e) {
                throw new SluiceException("cannot make the known-answer test's parameters: " + e.getMessage(), e);
            }
        }
        return shared;
    }

    /** @throws DeviceFaultException if the backend's proofs are wrong */
    void run(Backend backend, Checkpoint checkpoint) {
        Shape shape = sample.shape();
        List<Witness> witnesses = List.of(sample.witness(SEED), sample.witness(SEED + 1));
        long deviceBytes = backend.footprint(shape).residentDeviceBytes();
        try (LoadedCircuit circuit = backend.load(shape, parameters, deviceBytes, checkpoint)) {
            List<GroupSums> sums = circuit.prove(witnesses, checkpoint);
            var verifier = new Verifier(parameters.verifyingKey());
            for (int i = 0; i < witnesses.size(); i++) {
                List<Fr> inputs = IntStream.range(1, shape.inputs())
                        .mapToObj(witnesses.get(i)::input)
                        .toList();
                if (verifier.finish(sums.get(i), inputs).isEmpty()) {
                    throw new DeviceFaultException(backend.description() + " failed the known-answer test");
                }
            }
        }
    }
}
