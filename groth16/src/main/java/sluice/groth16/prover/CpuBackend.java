package sluice.groth16.prover;

import java.time.Duration;
import sluice.groth16.Workers;
import sluice.groth16.params.CpuMultiplier;
import sluice.groth16.params.GeneratorMultiplier;
import sluice.groth16.params.ParameterFile;
import sluice.groth16.shape.Densities;
import sluice.groth16.shape.Shape;

/** Proves on the host's cores, with blst. It is the default without a GPU, and the reference for the kernels. */
public final class CpuBackend implements Backend {
    /** How long after a checkpoint new tasks still start. The next comes when they end, within about a second more. */
    private static final Duration SLICE = Duration.ofMillis(250);

    private final Workers workers;
    private final Duration slice;

    /** Uses every core. */
    public CpuBackend() {
        this(Runtime.getRuntime().availableProcessors());
    }

    /** @param threads how many work at once, the caller's included */
    public CpuBackend(int threads) {
        this(threads, SLICE);
    }

    CpuBackend(int threads, Duration slice) {
        this.workers = new Workers("cpu-prover", threads);
        this.slice = slice;
    }

    @Override
    public String description() {
        return "CPU, " + workers.threads() + (workers.threads() == 1 ? " thread" : " threads");
    }

    @Override
    public DeviceMemory deviceMemory() {
        return new DeviceMemory(0, 0, 0, 0);
    }

    @Override
    public Footprint footprint(Shape shape) {
        long bytes = CpuCircuit.hostBytes(shape, Densities.of(shape), workers.threads());
        return new Footprint(0, 0, bytes, bytes);
    }

    @Override
    public LoadedCircuit load(Shape shape, ParameterFile parameters, long deviceBytes, Checkpoint checkpoint) {
        return CpuCircuit.load(shape, parameters, new CpuCircuit.Threads(workers, slice), checkpoint);
    }

    @Override
    public GeneratorMultiplier generatorMultiplier() {
        return new CpuMultiplier(workers.threads());
    }

    @Override
    public void close() {
        workers.close();
    }
}
