package sluice.app.qualify;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.util.Arrays;
import java.util.Optional;
import java.util.OptionalLong;

/** One card's meters, from the NVIDIA Management Library that comes with the driver. It opens no context on the card. */
@SuppressWarnings("restricted")
final class Nvml {
    private static final int SUCCESS = 0;
    private static final int INSUFFICIENT_SIZE = 7;
    private static final int NO_SUCH_FUNCTION = -1;
    private static final int BUS_ID_BYTES = 32;

    private final SymbolLookup library;
    private final MemorySegment device;

    private Nvml(SymbolLookup library, MemorySegment device) {
        this.library = library;
        this.device = device;
    }

    /** Empty where the library is missing, or does not know the card. CUDA must have been started. */
    static Optional<Nvml> open(int ordinal) {
        try {
            return open(
                    SymbolLookup.libraryLookup("libnvidia-ml.so.1", Arena.global())
                            .or(SymbolLookup.libraryLookup("libcuda.so.1", Arena.global())),
                    ordinal);
        } catch (IllegalArgumentException noLibrary) {
            return Optional.empty();
        }
    }

    /** CUDA and NVML number the cards differently, so one is found by its address on the bus. */
    static Optional<Nvml> open(SymbolLookup library, int ordinal) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment card = arena.allocate(JAVA_INT);
            MemorySegment busId = arena.allocate(BUS_ID_BYTES);
            MemorySegment handle = arena.allocate(ADDRESS);
            boolean found = call(library, "cuDeviceGet", card, ordinal) == SUCCESS
                    && call(library, "cuDeviceGetPCIBusId", busId, BUS_ID_BYTES, card.get(JAVA_INT, 0)) == SUCCESS
                    && call(library, "nvmlInit_v2") == SUCCESS
                    && call(library, "nvmlDeviceGetHandleByPciBusId_v2", busId, handle) == SUCCESS;
            return found ? Optional.of(new Nvml(library, handle.get(ADDRESS, 0))) : Optional.empty();
        }
    }

    /** Since the driver was loaded. Not every card has this counter. */
    OptionalLong millijoules() {
        return lastOf("nvmlDeviceGetTotalEnergyConsumption", 1);
    }

    /** By every process, and by the driver itself. {@code nvmlMemory_t} holds the total, the free and the used. */
    OptionalLong usedBytes() {
        return lastOf("nvmlDeviceGetMemoryInfo", 3);
    }

    /** Whether any process has a CUDA context there. Given no room for their list, the call fails just if there is one. */
    boolean hasComputeProcess() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment room = arena.allocate(JAVA_INT);
            return call(library, "nvmlDeviceGetComputeRunningProcesses_v3", device, room, MemorySegment.NULL)
                    == INSUFFICIENT_SIZE;
        }
    }

    private OptionalLong lastOf(String function, int longs) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment answer = arena.allocate(JAVA_LONG, longs);
            return call(library, function, device, answer) == SUCCESS
                    ? OptionalLong.of(answer.getAtIndex(JAVA_LONG, longs - 1))
                    : OptionalLong.empty();
        }
    }

    /** Each argument is an int or a pointer, and the result is a status. */
    private static int call(SymbolLookup library, String name, Object... arguments) {
        Optional<MemorySegment> function = library.find(name);
        if (function.isEmpty()) {
            return NO_SUCH_FUNCTION;
        }
        MemoryLayout[] layouts = Arrays.stream(arguments)
                .map(argument -> argument instanceof Integer ? JAVA_INT : ADDRESS)
                .toArray(MemoryLayout[]::new);
        try {
            return (int) Linker.nativeLinker()
                    .downcallHandle(function.get(), FunctionDescriptor.of(JAVA_INT, layouts))
                    .invokeWithArguments(arguments);
        } catch (Throwable e) {
            throw new LinkageError("cannot call " + name, e);
        }
    }
}
