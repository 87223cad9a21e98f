package sluice.groth16.blst;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicLong;
import sluice.groth16.SluiceException;

/**
 * Large buffers. {@link Arena#allocate} clears its memory on one thread, which takes seconds for gigabytes; these get
 * their zero pages from the kernel, on whichever thread touches them first.
 */
public final class NativeMemory {
    private static final NativeFunction CALLOC = link("calloc", FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG));
    private static final NativeFunction FREE = link("free", FunctionDescriptor.ofVoid(JAVA_LONG));
    private static final AtomicLong IN_USE = new AtomicLong();

    private NativeMemory() {}

    /** Zeroed memory, aligned to 16 bytes, that is freed when the arena closes. */
    public static MemorySegment allocate(Arena arena, long bytes) {
        long address = CALLOC.get(Math.max(bytes, 1), 1);
        if (address == 0) {
            throw new SluiceException("out of host memory: the system refused " + (bytes >> 20) + " MiB");
        }
        IN_USE.addAndGet(bytes);
        return MemorySegment.ofAddress(address).reinterpret(bytes, arena, _ -> {
            FREE.call(address);
            IN_USE.addAndGet(-bytes);
        });
    }

    /** The bytes allocated here and not yet freed, in the whole process. The JVM's own figures leave them out. */
    public static long bytesInUse() {
        return IN_USE.get();
    }

    static NativeFunction link(String name, FunctionDescriptor descriptor) {
        Linker linker = Linker.nativeLinker();
        return new NativeFunction(linker.downcallHandle(linker.defaultLookup().findOrThrow(name), descriptor));
    }
}
