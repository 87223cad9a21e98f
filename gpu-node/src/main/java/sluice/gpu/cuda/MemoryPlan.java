package sluice.gpu.cuda;

import java.lang.foreign.MemorySegment;
import sluice.gpu.cuda.driver.Gpu;
import sluice.gpu.cuda.memory.DeviceHeap;
import sluice.gpu.cuda.memory.Region;
import sluice.gpu.cuda.memory.Residency;
import sluice.groth16.prover.Backend.Footprint;

/** The device memory that a circuit needs whatever becomes of its bases, and where those go for a given allowance. */
record MemoryPlan(CircuitPlan circuit, long fixedBytes) {
    static MemoryPlan of(Gpu gpu, CircuitPlan circuit) {
        Region tables = new Region(0);
        Region scratch = new Region(0);
        var _ = new Pipeline(gpu, tables, scratch, circuit, MemorySegment.NULL);
        return new MemoryPlan(circuit, DeviceHeap.wholePages(tables.bytes()) + DeviceHeap.wholePages(scratch.bytes()));
    }

    /** This plan if it can fit, and otherwise the smaller of it and the one for small cards. */
    MemoryPlan within(Gpu gpu, long deviceBytes) {
        if (leastBytes() <= deviceBytes) {
            return this;
        }
        MemoryPlan small = of(gpu, circuit.inOneVector());
        return small.leastBytes() < leastBytes() ? small : this;
    }

    static Footprint footprint(Gpu gpu, CircuitPlan circuit) {
        MemoryPlan usual = of(gpu, circuit);
        MemoryPlan least = usual.within(gpu, 0);
        long onHost = least.hostBytes(least.residency(least.leastBytes(), false));
        return new Footprint(least.leastBytes(), usual.residentBytes(), onHost, 0);
    }

    Residency residency(long deviceBytes, boolean slowBus) {
        long room = Math.floorDiv(deviceBytes - fixedBytes, DeviceHeap.PAGE) * DeviceHeap.PAGE;
        return Residency.within(circuit.byClaimToResidency(slowBus), room);
    }

    long deviceBytes(Residency residency) {
        return fixedBytes + residency.deviceBytes();
    }

    long hostBytes(Residency residency) {
        return residency.streamedBytes() + circuit.asideBytes();
    }

    long residentBytes() {
        return deviceBytes(residency(Long.MAX_VALUE, false));
    }

    /** A few bases take less room than the buffers to stream them would. */
    long leastBytes() {
        return Math.min(residentBytes(), deviceBytes(residency(0, false)));
    }
}
