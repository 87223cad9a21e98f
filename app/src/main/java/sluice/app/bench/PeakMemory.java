package sluice.app.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The kernel's high-water marks of resident memory, pinned pages included: of this process, or summed over others. */
public final class PeakMemory {
    private static final List<ProcessHandle> SELF = List.of(ProcessHandle.current());

    private PeakMemory() {}

    static void reset() {
        System.gc();
        reset(SELF);
    }

    /** Starts again from what is in use now. Where the kernel does not allow that, the figure errs on the high side. */
    public static void reset(List<ProcessHandle> processes) {
        for (ProcessHandle process : processes) {
            try {
                Files.writeString(file(process, "clear_refs"), "5");
            } catch (IOException _) {
                // Some sandboxes have no such file.
            }
        }
    }

    static long bytes() throws IOException {
        return bytes(SELF);
    }

    public static long bytes(List<ProcessHandle> processes) throws IOException {
        long bytes = 0;
        for (ProcessHandle process : processes) {
            bytes += Files.readAllLines(file(process, "status")).stream()
                    .filter(line -> line.startsWith("VmHWM:"))
                    .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) * 1024)
                    .sum();
        }
        return bytes;
    }

    private static Path file(ProcessHandle process, String name) {
        return Path.of("/proc", Long.toString(process.pid()), name);
    }
}
