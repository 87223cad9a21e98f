package sluice.gpu.cuda.driver;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT;
import static jcuda.driver.CUevent_flags.CU_EVENT_BLOCKING_SYNC;
import static jcuda.driver.CUevent_flags.CU_EVENT_DISABLE_TIMING;
import static jcuda.driver.CUstream_flags.CU_STREAM_NON_BLOCKING;
import static sluice.gpu.cuda.driver.Driver.check;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdevice;
import jcuda.driver.CUevent;
import jcuda.driver.CUfunction;
import jcuda.driver.CUmodule;
import jcuda.driver.CUstream;
import jcuda.driver.JCudaDriver;
import sluice.groth16.SluiceException;
import sluice.groth16.prover.Backend;

/**
 * One card's context, kernels and streams. Work is queued and runs later, in order on each lane. One thread at a
 * time queues work, after calling {@link #bind}.
 */
public final class Gpu implements AutoCloseable {
    /** Threads in a block, as in platform.cuh. */
    public static final int BLOCK = 128;

    private static final int MOST_ARGUMENTS = 14;

    private static final LongAdder BUS_BYTES = new LongAdder();

    private final CUdevice device;
    private final CUcontext context = new CUcontext();
    private final HostPins pins = new HostPins(context);
    private final CUmodule module = new CUmodule();
    private final Map<Lane, CUstream> streams = new EnumMap<>(Lane.class);
    private final Map<String, CUfunction> kernels = new ConcurrentHashMap<>();
    private final MemorySegment arguments = Arena.ofAuto().allocate(JAVA_LONG, MOST_ARGUMENTS);
    private final MemorySegment argumentAddresses = Arena.ofAuto().allocate(JAVA_LONG, MOST_ARGUMENTS);
    private final int multiprocessors;

    public enum Lane {
        /** The arithmetic, and everything for which no other lane is named. It has first claim on the card. */
        COMPUTE,
        /** Sorts for the next additions. They wait on memory, so they cost little beside the current ones. */
        SORT,
        /** Brings streamed parameters. */
        COPY
    }

    public Gpu(int ordinal) {
        byte[] fatbin = Driver.kernels();
        device = Driver.handle(ordinal);
        check(JCudaDriver.cuDevicePrimaryCtxRetain(context, device), "opening the card");
        bind();
        try {
            Driver.load(module, fatbin, device);
        } catch (SluiceException e) {
            JCudaDriver.cuDevicePrimaryCtxRelease(device);
            throw e;
        }
        for (Lane lane : Lane.values()) {
            int priority = lane == Lane.COMPUTE ? -1 : 0;
            check(
                    JCudaDriver.cuStreamCreateWithPriority(stream(lane), CU_STREAM_NON_BLOCKING, priority),
                    "making a stream");
        }
        multiprocessors = Driver.attribute(device, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
        for (int i = 0; i < MOST_ARGUMENTS; i++) {
            argumentAddresses.setAtIndex(JAVA_LONG, i, arguments.address() + (long) i * Long.BYTES);
        }
    }

    /** What this process has copied to and from all cards so far. */
    public static long busBytes() {
        return BUS_BYTES.sum();
    }

    /** Makes this the calling thread's card. */
    public void bind() {
        check(JCudaDriver.cuCtxSetCurrent(context), "selecting the card");
    }

    public Backend.Pin pin(MemorySegment buffer) {
        bind();
        return pins.pin(buffer);
    }

    /** The source is off the heap, and must stay as it is until the lane has got this far. */
    public void upload(Lane lane, long target, MemorySegment source) {
        BUS_BYTES.add(source.byteSize());
        for (MemorySegment piece : HostPins.pieces(source)) {
            long to = target + piece.address() - source.address();
            check(
                    JCudaDriver.cuMemcpyHtoDAsync(Address.of(to), Address.of(piece), piece.byteSize(), stream(lane)),
                    "copying to the card");
        }
    }

    /** Waits for the compute lane, and copies to memory off the heap. */
    public void download(MemorySegment target, long source) {
        BUS_BYTES.add(target.byteSize());
        for (MemorySegment piece : HostPins.pieces(target)) {
            long from = source + piece.address() - target.address();
            check(
                    JCudaDriver.cuMemcpyDtoHAsync(
                            Address.of(piece), Address.of(from), piece.byteSize(), stream(Lane.COMPUTE)),
                    "copying from the card");
        }
        finish(Lane.COMPUTE);
    }

    public byte[] download(long source, int bytes) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment target = arena.allocate(bytes);
            download(target, source);
            return target.toArray(ValueLayout.JAVA_BYTE);
        }
    }

    public int downloadInt(long source) {
        return MemorySegment.ofArray(download(source, Integer.BYTES)).get(ValueLayout.JAVA_INT_UNALIGNED, 0);
    }

    public void copy(long target, long source, long bytes) {
        check(
                JCudaDriver.cuMemcpyDtoDAsync(Address.of(target), Address.of(source), bytes, stream(Lane.COMPUTE)),
                "copying");
    }

    public void fill(Lane lane, long target, long bytes, int value) {
        check(JCudaDriver.cuMemsetD8Async(Address.of(target), (byte) value, bytes, stream(lane)), "filling memory");
    }

    /**
     * Runs a kernel on at least so many threads. Each argument is an address or a 32-bit integer, which the driver
     * takes from the low half of its long.
     */
    public void launch(String kernel, long threads, long... values) {
        launch(Lane.COMPUTE, kernel, threads, values);
    }

    public void launch(Lane lane, String kernel, long threads, long... values) {
        MemorySegment.copy(values, 0, arguments, JAVA_LONG, 0, values.length);
        int blocks = Math.toIntExact(Math.ceilDiv(threads, BLOCK));
        check(
                JCudaDriver.cuLaunchKernel(
                        function(kernel),
                        blocks,
                        1,
                        1,
                        BLOCK,
                        1,
                        1,
                        0,
                        stream(lane),
                        Address.of(argumentAddresses),
                        null),
                kernel);
    }

    /** How many threads of a kernel the card runs at once. Any thread may ask. */
    public int residentThreads(String kernel) {
        bind();
        int[] blocks = new int[1];
        check(JCudaDriver.cuOccupancyMaxActiveBlocksPerMultiprocessor(blocks, function(kernel), BLOCK, 0), kernel);
        return blocks[0] * multiprocessors * BLOCK;
    }

    public void finish(Lane lane) {
        check(JCudaDriver.cuStreamSynchronize(stream(lane)), "computing");
    }

    /** Waits for every lane without reporting faults, for a caller that is about to free what they use. */
    void settle() {
        JCudaDriver.cuCtxSetCurrent(context);
        streams.values().forEach(JCudaDriver::cuStreamSynchronize);
    }

    /** What is queued on one lane from now on waits for what has been queued on another. */
    public void order(Lane first, Lane then) {
        try (Marker marker = marker()) {
            marker.place(first);
            marker.holdBack(then);
        }
    }

    Marker marker() {
        return new Marker();
    }

    /** As everywhere in this package, freeing reports no errors: after a fault it cannot succeed. */
    @Override
    public void close() {
        settle();
        streams.values().forEach(JCudaDriver::cuStreamDestroy);
        JCudaDriver.cuModuleUnload(module);
        JCudaDriver.cuDevicePrimaryCtxRelease(device);
    }

    private CUstream stream(Lane lane) {
        return streams.computeIfAbsent(lane, _ -> new CUstream());
    }

    private CUfunction function(String kernel) {
        return kernels.computeIfAbsent(kernel, name -> {
            CUfunction function = new CUfunction();
            check(JCudaDriver.cuModuleGetFunction(function, module, name), "finding the kernel " + name);
            return function;
        });
    }

    /** A place in a lane's work. One that was never placed counts as reached. */
    public final class Marker implements AutoCloseable {
        private final CUevent event = new CUevent();

        private Marker() {
            check(
                    JCudaDriver.cuEventCreate(event, CU_EVENT_BLOCKING_SYNC | CU_EVENT_DISABLE_TIMING),
                    "making an event");
        }

        public void place(Lane lane) {
            check(JCudaDriver.cuEventRecord(event, stream(lane)), "computing");
        }

        /** What is queued on the lane from now on waits until this place is reached. */
        public void holdBack(Lane lane) {
            check(JCudaDriver.cuStreamWaitEvent(stream(lane), event, 0), "computing");
        }

        void await() {
            check(JCudaDriver.cuEventSynchronize(event), "computing");
        }

        @Override
        public void close() {
            JCudaDriver.cuEventDestroy(event);
        }
    }
}
