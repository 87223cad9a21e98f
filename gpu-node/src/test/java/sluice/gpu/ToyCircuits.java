package sluice.gpu;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import sluice.actors.PartitionSource;
import sluice.actors.model.WorkClass;
import sluice.groth16.SluiceException;
import sluice.groth16.field.Fr;
import sluice.groth16.params.GeneratorMultiplier;
import sluice.groth16.params.ParameterFile;
import sluice.groth16.params.ParameterGenerator;
import sluice.groth16.params.PreparedFile;
import sluice.groth16.params.VerifyingKey;
import sluice.groth16.prover.CpuBackend;
import sluice.groth16.sample.SampleCircuits;
import sluice.groth16.shape.Shape;
import sluice.groth16.shape.Witness;
import sluice.groth16.shape.WitnessLayout;
import sluice.synth.Synthesizer;

/** Small real circuits under the names of the four kinds. A partition's input is its witness's seed, and padding. */
final class ToyCircuits implements CircuitSource, Synthesizer {
    static final String POREP = "porep-test";
    static final String SNAP = "snap-test";
    static final String WINDOW = "wpost-test";
    static final String WINNING = "winning-test";
    /** An input that synthesis refuses. */
    static final long UNUSABLE = -1;

    static final long SEED = 7;

    private static final List<String> CIRCUITS = List.of(POREP, SNAP, WINDOW, WINNING);
    private static final int INPUT_BYTES = 2_500;

    final AtomicInteger keysRead = new AtomicInteger();
    // Each runs at the start of that call, with the circuit's name.
    volatile Consumer<String> onKeyId;
    volatile Consumer<String> onShape;
    volatile Consumer<String> onOpen;
    volatile boolean spoilsWitnesses;

    private final Path folder;
    private final Map<String, SampleCircuits.Sample> samples = new HashMap<>();
    private final Map<String, VerifyingKey> keys = new HashMap<>();

    ToyCircuits(Path folder) {
        this.folder = folder;
        behave();
        try (var cpu = new CpuBackend(1);
                GeneratorMultiplier multiplier = cpu.generatorMultiplier()) {
            for (String circuit : CIRCUITS) {
                var sample =
                        SampleCircuits.generate(new SampleCircuits.Spec(3, 24, 1, 0.5, 8, true), circuit.hashCode());
                ParameterGenerator.generate(sample.shape(), SEED, file(circuit), multiplier, _ -> {});
                samples.put(circuit, sample);
                keys.put(circuit, VerifyingKey.read(folder.resolve(circuit + ".vk")));
            }
        }
    }

    @Override
    public WorkClass work(String circuit) {
        return Map.of(WINNING, WorkClass.WINNING, WINDOW, WorkClass.WINDOW).getOrDefault(circuit, WorkClass.SEALING);
    }

    void behave() {
        onKeyId = _ -> {};
        onShape = _ -> {};
        onOpen = _ -> {};
        spoilsWitnesses = false;
    }

    Path file(String circuit) {
        return folder.resolve(circuit + ".params");
    }

    /** Partition k is the witness of {@code seed + k}. */
    class Data implements PartitionSource {
        private final String circuit;
        private final long seed;

        Data(String circuit, long seed) {
            this.circuit = circuit;
            this.seed = seed;
        }

        @Override
        public byte[] input(int partition) {
            return ByteBuffer.allocate(INPUT_BYTES)
                    .putLong(INPUT_BYTES - Long.BYTES, seed + partition)
                    .array();
        }

        @Override
        public List<Fr> publicInputs(int partition) {
            Witness witness = samples.get(circuit).witness(seed + partition);
            return IntStream.range(1, witness.layout().inputs())
                    .mapToObj(witness::input)
                    .toList();
        }

        @Override
        public VerifyingKey key() {
            return keys.get(circuit);
        }
    }

    @Override
    public List<String> circuits() {
        return CIRCUITS;
    }

    @Override
    public String keyId(String circuit) {
        onKeyId.accept(circuit);
        keysRead.incrementAndGet();
        if (!Files.exists(file(circuit))) {
            throw new SluiceException(file(circuit) + " is missing");
        }
        return keys.get(circuit).id();
    }

    @Override
    public String version(String circuit) {
        return versionOf(file(circuit));
    }

    @Override
    public String preparedVersion(String circuit) {
        return versionOf(PreparedFile.beside(file(circuit)));
    }

    private static String versionOf(Path file) {
        try {
            return Files.readAttributes(file, "fileKey,lastModifiedTime").toString();
        } catch (IOException _) {
            return "";
        }
    }

    @Override
    public WitnessLayout layout(String circuit) {
        return samples.get(circuit).shape().witnessLayout();
    }

    @Override
    public Shape shape(String circuit) {
        onShape.accept(circuit);
        return samples.get(circuit).shape();
    }

    @Override
    public ParameterFile parameters(String circuit) {
        onOpen.accept(circuit);
        return ParameterFile.open(file(circuit));
    }

    @Override
    public long witnessBytes(String circuit) {
        return layout(circuit).bytes();
    }

    @Override
    public void synthesize(String circuit, byte[] input, MemorySegment target, Executor helpers, Runnable checkpoint) {
        long seed = ByteBuffer.wrap(input).getLong(INPUT_BYTES - Long.BYTES);
        if (seed == UNUSABLE) {
            throw new SluiceException("the input is of another version");
        }
        target.copyFrom(samples.get(circuit).witness(seed).bytes());
        if (spoilsWitnesses) {
            Fr.of(12345).write(target, (long) layout(circuit).inputs() * Fr.BYTES);
        }
    }
}
