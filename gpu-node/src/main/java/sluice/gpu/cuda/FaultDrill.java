package sluice.gpu.cuda;

import java.io.File;
import org.jspecify.annotations.Nullable;

/**
 * Plants an illegal address on request, to rehearse the recovery from one. The request is the file that the system
 * property {@code sluice.cuda.fault-file} names. It is deleted, so the next process is spared.
 */
final class FaultDrill {
    private static final @Nullable String REQUEST = System.getProperty("sluice.cuda.fault-file");

    private FaultDrill() {}

    static void strikeIfAsked(Gpu gpu) {
        if (REQUEST != null && new File(REQUEST).delete()) {
            gpu.launch("write_astray", 1, 0);
        }
    }
}
