package sluice.gpu.cuda;

import java.lang.foreign.MemorySegment;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import sluice.groth16.SluiceException;
import sluice.groth16.params.GeneratorMultiplier;
import sluice.groth16.params.ParameterFile;
import sluice.groth16.prover.Backend;
import sluice.groth16.prover.Checkpoint;
import sluice.groth16.prover.LoadedCircuit;
import sluice.groth16.prover.OutOfDeviceMemoryException;
import sluice.groth16.shape.Densities;
import sluice.groth16.shape.Shape;

/** Proves on one CUDA card: rows, transforms and every sum run there. */
public final class CudaBackend implements Backend {
    private final CudaDevice device;
    private final Sizes sizes;
    private final Gpu gpu;
    private final DeviceHeap heap;
    private final Map<Shape, Footprint> footprints = Collections.synchronizedMap(new WeakHashMap<>());

    CudaBackend(CudaDevice device, long limitBytes, Sizes sizes) {
        this.device = device;
        this.sizes = sizes;
        this.gpu = new Gpu(device.ordinal());
        this.heap = new DeviceHeap(gpu, device.totalBytes(), limitBytes);
    }

    /**
     * The cards that can be opened.
     *
     * @throws SluiceException with the reason, if there is no driver, no card or no kernels
     */
    public static List<CudaDevice> devices() {
        List<CudaDevice> devices = Driver.devices();
        var _ = Driver.kernels();
        return devices;
    }

    /** Opens a card, to take at most {@code limitBytes} of it, the driver's own share included; 0 means what is free. */
    public static CudaBackend open(int ordinal, long limitBytes) {
        List<CudaDevice> devices = Driver.devices();
        if (ordinal < 0 || ordinal >= devices.size()) {
            throw new SluiceException(
                    "there is no CUDA device " + ordinal + ": they are numbered from 0 to " + (devices.size() - 1));
        }
        return new CudaBackend(devices.get(ordinal), limitBytes, Sizes.STANDARD);
    }

    @Override
    public String description() {
        return device.name();
    }

    @Override
    public DeviceMemory deviceMemory() {
        return heap.figures();
    }

    @Override
    public Footprint footprint(Shape shape) {
        return footprints.computeIfAbsent(
                shape, _ -> plan(shape, Densities.of(shape)).footprint());
    }

    @Override
    public LoadedCircuit load(Shape shape, ParameterFile parameters, long deviceBytes, Checkpoint checkpoint) {
        Densities densities = Densities.of(shape);
        parameters.requireFits(shape, densities);
        checkpoint.before(Checkpoint.Phase.LOAD);
        MemoryPlan plan = plan(shape, densities);
        DeviceMemory memory = heap.figures();
        long allowed = Math.min(deviceBytes, memory.budget() - memory.used());
        Residency residency = plan.residency(allowed);
        if (plan.deviceBytes(residency) > allowed) {
            throw new OutOfDeviceMemoryException("this circuit needs %d MiB of the card's memory, and may take %d"
                    .formatted(plan.footprint().leastDeviceBytes() >> 20, allowed >> 20));
        }
        return Resources.ownedBy(
                gpu, owner -> new CudaCircuit(gpu, heap, owner, plan, residency, parameters, checkpoint));
    }

    @Override
    public Pin pin(MemorySegment buffer) {
        return gpu.pin(buffer);
    }

    @Override
    public GeneratorMultiplier generatorMultiplier() {
        return new CudaGeneratorMultiplier(gpu, heap, sizes);
    }

    /** Measures this card's kernels. */
    public KernelBench kernelBench() {
        return new KernelBench(gpu, heap, sizes);
    }

    /** Its loaded circuits, pins and multipliers are to be closed first. */
    @Override
    public void close() {
        gpu.close();
    }

    private MemoryPlan plan(Shape shape, Densities densities) {
        return MemoryPlan.of(gpu, CircuitPlan.of(shape, densities, sizes));
    }
}
