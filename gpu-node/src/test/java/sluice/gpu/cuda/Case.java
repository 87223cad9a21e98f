package sluice.gpu.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import sluice.groth16.params.GeneratorMultiplier;
import sluice.groth16.params.ParameterFile;
import sluice.groth16.params.ParameterGenerator;
import sluice.groth16.params.PreparedGenerator;
import sluice.groth16.params.Shifts;
import sluice.groth16.prover.Backend;
import sluice.groth16.prover.Checkpoint;
import sluice.groth16.prover.CpuBackend;
import sluice.groth16.prover.GroupSums;
import sluice.groth16.prover.LoadedCircuit;
import sluice.groth16.sample.SampleCircuits;
import sluice.groth16.sample.SampleCircuits.Sample;
import sluice.groth16.sample.SampleCircuits.Spec;
import sluice.groth16.shape.Shape;
import sluice.groth16.shape.Witness;

/** A sample circuit with its parameters, some witnesses, and the CPU prover's sums for them. */
public record Case(Shape shape, Path parameters, List<Witness> witnesses, List<String> expected) {
    static final long SEED = 1;

    public static Case of(Spec spec, int witnessCount, Backend generator, Path folder) {
        Sample sample = SampleCircuits.generate(spec, 7);
        List<Witness> witnesses =
                LongStream.range(0, witnessCount).mapToObj(sample::witness).toList();
        return of(sample.shape(), witnesses, generator, folder);
    }

    static Case of(Shape shape, List<Witness> witnesses, Backend generator, Path folder) {
        Path parameters = generate(shape, generator, folder);
        try (CpuBackend cpu = new CpuBackend();
                ParameterFile file = ParameterFile.open(parameters);
                LoadedCircuit reference = cpu.load(shape, file, 0, Checkpoint.NONE)) {
            return new Case(shape, parameters, witnesses, hex(reference.prove(witnesses, Checkpoint.NONE)));
        }
    }

    static Path generate(Shape shape, Backend backend, Path folder) {
        Path file = folder.resolve(backend.getClass().getSimpleName() + shape.aux() + ".params");
        try (GeneratorMultiplier multiplier = backend.generatorMultiplier()) {
            ParameterGenerator.generate(shape, SEED, file, multiplier, _ -> {});
        }
        return file;
    }

    public static List<String> hex(List<GroupSums> sums) {
        return sums.stream()
                .flatMap(sum -> Stream.of(sum.a(), sum.b(), sum.c()))
                .map(HexFormat.of()::formatHex)
                .toList();
    }

    /** With few copies, many rows agree by chance, and so get shifts of every kind. */
    Shifts shifts() {
        return witnesses.isEmpty() || shape.solver().isPresent()
                ? Shifts.none(shape)
                : Shifts.towards(shape, witnesses.getFirst());
    }

    /** The same, with the witnesses cut down to what cannot be derived. */
    Case partial() {
        Shape solved = shape.withPartialWitnesses();
        return new Case(
                solved,
                parameters,
                witnesses.stream()
                        .map(full -> solved.solver().orElseThrow().reduce(full))
                        .toList(),
                expected);
    }

    void prepareFromSeed(Backend backend) {
        try (ParameterFile file = ParameterFile.open(parameters);
                GeneratorMultiplier multiplier = backend.generatorMultiplier()) {
            PreparedGenerator.generate(shape, shifts(), SEED, file, multiplier, _ -> {});
        }
    }

    public LoadedCircuit loadOn(Backend backend, long deviceBytes) {
        try (ParameterFile file = ParameterFile.open(parameters)) {
            return backend.load(shape, file, deviceBytes, Checkpoint.NONE);
        }
    }

    void checkOn(LoadedCircuit circuit, Checkpoint checkpoint) {
        assertThat(hex(circuit.prove(witnesses, checkpoint))).isEqualTo(expected);
    }
}
