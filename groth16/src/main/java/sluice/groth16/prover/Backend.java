package sluice.groth16.prover;

import java.lang.foreign.MemorySegment;
import sluice.groth16.params.GeneratorMultiplier;
import sluice.groth16.params.ParameterFile;
import sluice.groth16.shape.Shape;

/**
 * A device that proves: the CPU, or one CUDA card. Its calls block. They come from one thread at a time, and only
 * {@link #description}, {@link #deviceMemory} and {@link #footprint} may be called from others meanwhile.
 */
public interface Backend extends AutoCloseable {
    /** The device in words, such as "NVIDIA H100 80GB HBM3". */
    String description();

    /** All zero for the CPU. */
    DeviceMemory deviceMemory();

    Footprint footprint(Shape shape);

    /**
     * Makes a circuit ready to prove, within {@code deviceBytes} of device memory. The parameters that do not fit are
     * kept on the host and streamed. Every point is checked to be on its curve. The file is not needed afterwards.
     *
     * @throws sluice.groth16.SluiceException naming the file, if it is damaged or made for another circuit
     * @throws OutOfDeviceMemoryException if the device cannot give what was planned
     */
    LoadedCircuit load(Shape shape, ParameterFile parameters, long deviceBytes, Checkpoint checkpoint);

    /** As {@link #load}, leaving alone any prepared file beside the parameters. */
    default LoadedCircuit loadPlain(Shape shape, ParameterFile parameters, long deviceBytes, Checkpoint checkpoint) {
        return load(shape, parameters, deviceBytes, checkpoint);
    }

    /** Pins as much of a long-lived witness buffer as the device will, so that it can copy from it faster. */
    default Pin pin(MemorySegment buffer) {
        return Pin.NONE;
    }

    /** The arithmetic for making test parameters. */
    GeneratorMultiplier generatorMultiplier();

    @Override
    void close();

    /** So many pinned bytes of a buffer. It is closed before that buffer is freed. */
    record Pin(long bytes, Runnable unpin) implements AutoCloseable {
        public static final Pin NONE = new Pin(0, () -> {});

        @Override
        public void close() {
            unpin.run();
        }
    }

    /** Bytes of device memory. The budget is the most that Sluice may allocate, and the last two count against it. */
    record DeviceMemory(long total, long budget, long used, long peak) {}

    /**
     * The memory that a loaded circuit takes, working space included.
     *
     * @param leastDeviceBytes with every parameter streamed from the host
     * @param residentDeviceBytes with every parameter on the device; more is of no use
     * @param mostHostBytes the host memory taken at {@code leastDeviceBytes}
     * @param leastHostBytes the host memory taken at {@code residentDeviceBytes}
     */
    record Footprint(long leastDeviceBytes, long residentDeviceBytes, long mostHostBytes, long leastHostBytes) {}
}
