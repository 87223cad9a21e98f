package sluice.app.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The kernel's high-water mark of this process's resident memory, pinned pages included. */
final class PeakMemory {
    private static final Path SELF = Path.of("/proc/self");

    private PeakMemory() {}

    /** Starts again from what is in use now. Where the kernel does not allow that, the figure errs on the high side. */
    static void reset() {
        System.gc();
        try {
            Files.writeString(SELF.resolve("clear_refs"), "5");
        } catch (IOException _) {
            // Some sandboxes have no such file.
        }
    }

    static long bytes() throws IOException {
        return Files.readAllLines(SELF.resolve("status")).stream()
                .filter(line -> line.startsWith("VmHWM:"))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) * 1024)
                .sum();
    }
}
