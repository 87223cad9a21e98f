package sluice.gpu.cuda;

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
        var _ = new Pipeline(gpu, tables, scratch, circuit);
        return new MemoryPlan(circuit, DeviceHeap.wholePages(tables.bytes()) + DeviceHeap.wholePages(scratch.bytes()));
    }

    Residency residency(long deviceBytes) {
        long room = Math.floorDiv(deviceBytes - fixedBytes, DeviceHeap.PAGE) * DeviceHeap.PAGE;
        return Residency.within(circuit.byClaimToResidency(), room);
    }

    long deviceBytes(Residency residency) {
        return fixedBytes + residency.deviceBytes();
    }

    Footprint footprint() {
        Residency resident = residency(Long.MAX_VALUE);
        Residency streamed = residency(0);
        Residency least = streamed.deviceBytes() < resident.deviceBytes() ? streamed : resident;
        return new Footprint(deviceBytes(least), deviceBytes(resident), least.streamedBytes(), 0);
    }
}
