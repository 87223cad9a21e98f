package sluice.gpu.cuda.memory;

import static sluice.gpu.cuda.driver.Driver.check;

import jcuda.driver.JCudaDriver;
import sluice.gpu.cuda.driver.Address;
import sluice.gpu.cuda.driver.CudaDevice;
import sluice.gpu.cuda.driver.Gpu;
import sluice.gpu.cuda.driver.Resources;
import sluice.groth16.prover.Backend.DeviceMemory;
import sluice.groth16.prover.OutOfDeviceMemoryException;

/** Every allocation on one card, held to a budget. */
public final class DeviceHeap {
    /** The driver hands out whole pages of this size. */
    public static final long PAGE = 2 << 20;

    /** Kept back from the free memory, for the kernels that the driver loads at their first use. */
    private static final long SLACK_BYTES = 256L << 20;

    private final Gpu gpu;
    private final long total;
    private final long budget;
    private long used;
    private long peak;

    /** The limit covers all that the process takes on the card; 0 means what is free now. */
    public DeviceHeap(Gpu gpu, long total, long limit) {
        this.gpu = gpu;
        this.total = total;
        this.budget =
                Math.max(0, limit == 0 ? freeBytes() - SLACK_BYTES : Math.min(limit, total) - CudaDevice.DRIVER_BYTES);
    }

    /** What no process is using, on the calling thread's card. */
    public static long freeBytes() {
        long[] free = new long[1];
        check(JCudaDriver.cuMemGetInfo(free, new long[1]), "reading the free memory");
        return free[0];
    }

    public static long wholePages(long bytes) {
        return Math.ceilDiv(Math.max(bytes, 1), PAGE) * PAGE;
    }

    public synchronized DeviceMemory figures() {
        return new DeviceMemory(total, budget, used, peak);
    }

    /** Returns the address of memory that lives as long as its owner. */
    public long allocate(Resources owner, long wanted) {
        long bytes = wholePages(wanted);
        DeviceMemory now = figures();
        if (bytes > now.budget() - now.used()) {
            throw new OutOfDeviceMemoryException("%d MiB more do not fit the card's budget of %d MiB, with %d in use"
                    .formatted(bytes >> 20, now.budget() >> 20, now.used() >> 20));
        }
        gpu.bind();
        Address address = new Address();
        check(JCudaDriver.cuMemAlloc(address, bytes), "allocating " + (bytes >> 20) + " MiB");
        count(bytes);
        owner.onClose(() -> {
            JCudaDriver.cuMemFree(address);
            count(-bytes);
        });
        return address.value();
    }

    private synchronized void count(long bytes) {
        used += bytes;
        peak = Math.max(peak, used);
    }
}
