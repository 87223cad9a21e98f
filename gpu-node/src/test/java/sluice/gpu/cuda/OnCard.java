package sluice.gpu.cuda;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import sluice.gpu.cuda.driver.CudaDevice;
import sluice.gpu.cuda.driver.Gpu;
import sluice.gpu.cuda.driver.Resources;
import sluice.gpu.cuda.driver.Slices;
import sluice.gpu.cuda.memory.DeviceHeap;
import sluice.gpu.cuda.memory.Region;
import sluice.groth16.field.Fr;

/** An open card with memory that lasts for one test. */
public record OnCard(Gpu gpu, DeviceHeap heap, Resources owner) implements AutoCloseable {

    public static OnCard open(CudaDevice device) {
        Gpu gpu = new Gpu(device.ordinal());
        return new OnCard(gpu, new DeviceHeap(gpu, device.totalBytes(), 0), new Resources(gpu));
    }

    public <T> T layOut(BiFunction<Region, Region, T> constructor) {
        return Region.layOut(gpu, heap, owner, Slices.NONE, constructor);
    }

    public long upload(MemorySegment host) {
        long address = heap.allocate(owner, host.byteSize());
        gpu.upload(Gpu.Lane.COMPUTE, address, host);
        return address;
    }

    public long upload(List<Fr> values) {
        MemorySegment host = owner.hostMemory((long) values.size() * Fr.BYTES);
        for (int i = 0; i < values.size(); i++) {
            values.get(i).write(host, (long) i * Fr.BYTES);
        }
        return upload(host);
    }

    public List<Fr> download(long address, int count) {
        MemorySegment host = MemorySegment.ofArray(gpu.download(address, count * Fr.BYTES));
        return IntStream.range(0, count)
                .mapToObj(i -> Fr.read(host, (long) i * Fr.BYTES))
                .toList();
    }

    @Override
    public void close() {
        owner.close();
        gpu.close();
    }
}
