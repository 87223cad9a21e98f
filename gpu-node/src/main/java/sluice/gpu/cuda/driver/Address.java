package sluice.gpu.cuda.driver;

import java.lang.foreign.MemorySegment;
import jcuda.Pointer;
import jcuda.driver.CUdeviceptr;

/** Between JCuda's pointer objects and plain addresses. */
public final class Address extends CUdeviceptr {
    static CUdeviceptr of(long deviceAddress) {
        return new CUdeviceptr().withByteOffset(deviceAddress);
    }

    static Pointer of(MemorySegment host) {
        if (!host.isNative() || !host.scope().isAlive()) {
            throw new IllegalArgumentException("a card can reach only live memory off the heap");
        }
        return new Pointer(host.address()) {};
    }

    /** What the driver wrote into this pointer. */
    public long value() {
        return getNativePointer();
    }
}
