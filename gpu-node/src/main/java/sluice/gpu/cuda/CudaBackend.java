package sluice.gpu.cuda;

import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.DoubleConsumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sluice.gpu.cuda.driver.CudaDevice;
import sluice.gpu.cuda.driver.Driver;
import sluice.gpu.cuda.driver.Gpu;
import sluice.gpu.cuda.driver.Resources;
import sluice.gpu.cuda.driver.Slices;
import sluice.gpu.cuda.memory.DeviceHeap;
import sluice.gpu.cuda.memory.Granularity;
import sluice.gpu.cuda.memory.Region;
import sluice.gpu.cuda.memory.Residency;
import sluice.gpu.cuda.prepare.CudaGeneratorMultiplier;
import sluice.gpu.cuda.prepare.Preparation;
import sluice.groth16.SluiceException;
import sluice.groth16.Workers;
import sluice.groth16.params.Elimination;
import sluice.groth16.params.GeneratorMultiplier;
import sluice.groth16.params.ParameterFile;
import sluice.groth16.params.PointSource;
import sluice.groth16.params.PreparedFile;
import sluice.groth16.params.PreparedWriter;
import sluice.groth16.params.Shifts;
import sluice.groth16.prover.Backend;
import sluice.groth16.prover.Checkpoint;
import sluice.groth16.prover.DeviceFaultException;
import sluice.groth16.prover.LoadedCircuit;
import sluice.groth16.prover.OutOfDeviceMemoryException;
import sluice.groth16.shape.Densities;
import sluice.groth16.shape.Shape;

/** Proves on one CUDA card: rows, transforms and every sum run there. */
public final class CudaBackend implements Backend {
    private static final Logger LOG = LoggerFactory.getLogger(CudaBackend.class);

    private final CudaDevice device;
    private final Granularity sizes;
    private final Gpu gpu;
    private final DeviceHeap heap;
    private final Map<Shape, Footprint> footprints = Collections.synchronizedMap(new WeakHashMap<>());

    public CudaBackend(CudaDevice device, long limitBytes, Granularity sizes) {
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
        CudaDevice device = devices.get(ordinal);
        device.tooOld().ifPresent(why -> {
            throw new SluiceException("CUDA device " + ordinal + " cannot be used: " + why);
        });
        return new CudaBackend(device, limitBytes, Granularity.STANDARD);
    }

    /** What this process has copied to and from all cards so far. */
    public static long busBytes() {
        return Gpu.busBytes();
    }

    @Override
    public String description() {
        return device.name();
    }

    @Override
    public DeviceMemory deviceMemory() {
        return heap.figures();
    }

    /** It covers the parameters both as they come and prepared. */
    @Override
    public Footprint footprint(Shape shape) {
        return footprints.computeIfAbsent(shape, _ -> {
            CircuitPlan circuit = CircuitPlan.of(shape, Densities.of(shape), sizes);
            Footprint plain = MemoryPlan.footprint(gpu, circuit);
            Footprint prepared =
                    MemoryPlan.footprint(gpu, circuit.asPrepared(Shifts.none(shape), Elimination.of(shape)));
            return new Footprint(
                    Math.max(plain.leastDeviceBytes(), prepared.leastDeviceBytes()),
                    Math.max(plain.residentDeviceBytes(), prepared.residentDeviceBytes()),
                    Math.max(plain.mostHostBytes(), prepared.mostHostBytes()),
                    0);
        });
    }

    /** Uses the prepared file beside the parameters if there is one. One that does not load costs speed, and no proof. */
    @Override
    public LoadedCircuit load(Shape shape, ParameterFile parameters, long deviceBytes, Checkpoint checkpoint) {
        CircuitPlan circuit = plan(shape, parameters, checkpoint);
        if (!Files.exists(PreparedFile.beside(parameters.path()))) {
            return load(circuit, parameters, deviceBytes, checkpoint);
        }
        try (PreparedFile prepared = PreparedFile.open(parameters, shape)) {
            return load(
                    circuit.asPrepared(prepared.shifts(), prepared.elimination()), prepared, deviceBytes, checkpoint);
        } catch (DeviceFaultException | OutOfDeviceMemoryException e) {
            throw e;
        } catch (SluiceException e) {
            // If the parameters themselves are at fault, this throws, and the prepared file is not blamed.
            LoadedCircuit plain = load(circuit, parameters, deviceBytes, checkpoint);
            LOG.warn("Proving more slowly, since {}", e.getMessage());
            return plain;
        }
    }

    @Override
    public LoadedCircuit loadPlain(Shape shape, ParameterFile parameters, long deviceBytes, Checkpoint checkpoint) {
        return load(plan(shape, parameters, checkpoint), parameters, deviceBytes, checkpoint);
    }

    /**
     * Writes the {@link PreparedFile} of any parameters. At 2^27 it takes minutes.
     *
     * @param progress is told the fraction done
     */
    public void prepare(Shape shape, Shifts shifts, ParameterFile parameters, DoubleConsumer progress) {
        parameters.requireFits(shape);
        PreparedWriter.write(parameters, shape, shifts, writer -> {
            try (Resources owner = new Resources(gpu);
                    Workers workers = Workers.onAllCores("prepare")) {
                Region.layOut(
                                gpu,
                                heap,
                                owner,
                                Slices.NONE,
                                (tables, scratch) -> new Preparation(
                                        gpu, tables, scratch, shape, shifts, parameters, sizes, workers))
                        .write(writer, owner, progress);
            }
        });
    }

    public static long hostBytesToPrepare(Shape shape, Shifts shifts) {
        return Preparation.hostBytes(shape, shifts);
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

    private CircuitPlan plan(Shape shape, ParameterFile parameters, Checkpoint checkpoint) {
        Densities densities = Densities.of(shape);
        parameters.requireFits(shape, densities);
        checkpoint.before(Checkpoint.Phase.LOAD);
        return CircuitPlan.of(shape, densities, sizes);
    }

    LoadedCircuit load(CircuitPlan circuit, PointSource points, long deviceBytes, Checkpoint checkpoint) {
        DeviceMemory memory = heap.figures();
        long allowed = Math.min(deviceBytes, memory.budget() - memory.used());
        MemoryPlan plan = MemoryPlan.of(gpu, circuit).within(gpu, allowed);
        if (plan.leastBytes() > allowed) {
            throw new OutOfDeviceMemoryException("this circuit needs %d MiB of the card's memory, and may take %d"
                    .formatted(plan.leastBytes() >> 20, allowed >> 20));
        }
        boolean slowBus = plan.residentBytes() > allowed && kernelBench().isBusSlow(plan.fixedBytes());
        Residency residency = plan.residency(allowed, slowBus);
        return Resources.ownedBy(gpu, owner -> new CudaCircuit(gpu, heap, owner, plan, residency, points, checkpoint));
    }
}
