package sluice.gpu.cuda.driver;

import static jcuda.driver.CUresult.CUDA_ERROR_OUT_OF_MEMORY;
import static jcuda.driver.CUresult.CUDA_SUCCESS;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import jcuda.Pointer;
import jcuda.driver.CUcontext;
import jcuda.driver.CUresult;
import jcuda.driver.JCudaDriver;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sluice.groth16.prover.Backend;

/**
 * Page-locks host memory for one card, so that copies are fast and do not hold up their caller. What the driver refuses
 * stays pageable: copies of it keep their place in their lane, and are only slower.
 *
 * <p>Linux 6.11 fails a pin of over 2 GiB and never unlocks its pages, so memory is pinned in {@linkplain #pieces
 * pieces}. The driver refuses a copy that leaves the piece it began in, so copies are cut at the same borders.
 */
final class HostPins {
    static final long PIECE_BYTES = 1L << 30;

    private static final Logger LOG = LoggerFactory.getLogger(HostPins.class);

    private final CUcontext context;
    private final long limit = FaultDrill.pinLimit();
    private final AtomicLong pinned = new AtomicLong();
    private final AtomicBoolean warned = new AtomicBoolean();

    HostPins(CUcontext context) {
        this.context = context;
    }

    /** Cuts at the addresses that are multiples of a piece, so any part of a buffer is cut where the whole was. */
    static List<MemorySegment> pieces(MemorySegment memory) {
        List<MemorySegment> pieces = new ArrayList<>();
        for (long at = 0; at < memory.byteSize(); at += pieces.getLast().byteSize()) {
            long toBorder = PIECE_BYTES - (memory.address() + at) % PIECE_BYTES;
            pieces.add(memory.asSlice(at, Math.min(toBorder, memory.byteSize() - at)));
        }
        return pieces;
    }

    /** Pins from the buffer's start for as long as the driver agrees. The card must be the calling thread's. */
    Backend.Pin pin(MemorySegment buffer) {
        List<Pointer> starts = new ArrayList<>();
        long bytes = 0;
        for (MemorySegment piece : pieces(buffer)) {
            Pointer start = Address.of(piece);
            int result = pinned.get() + piece.byteSize() > limit
                    ? CUDA_ERROR_OUT_OF_MEMORY
                    : JCudaDriver.cuMemHostRegister(start, piece.byteSize(), 0);
            if (result != CUDA_SUCCESS) {
                warnOnce(result);
                break;
            }
            starts.add(start);
            bytes += piece.byteSize();
            pinned.addAndGet(piece.byteSize());
        }
        long all = bytes;
        return new Backend.Pin(all, () -> {
            JCudaDriver.cuCtxSetCurrent(context);
            starts.forEach(JCudaDriver::cuMemHostUnregister);
            pinned.addAndGet(-all);
        });
    }

    private void warnOnce(int result) {
        if (!warned.getAndSet(true)) {
            LOG.warn(
                    "Proving more slowly, since the driver would not pin host memory beyond {} MiB ({}). Look at the"
                            + " free memory, the limit on locked memory, and dmesg",
                    pinned.get() >> 20,
                    CUresult.stringFor(result));
        }
    }
}
