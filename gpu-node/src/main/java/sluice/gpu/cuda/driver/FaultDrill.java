package sluice.gpu.cuda.driver;

import java.io.File;
import org.jspecify.annotations.Nullable;

/** Faults on request, to rehearse the recovery from them. Each is asked for by a system property. */
public final class FaultDrill {
    private static final @Nullable String REQUEST = System.getProperty("sluice.cuda.fault-file");

    private FaultDrill() {}

    /** Plants an illegal address if the fault file exists. That is deleted, so the next process is spared. */
    public static void strikeIfAsked(Gpu gpu) {
        if (REQUEST != null && new File(REQUEST).delete()) {
            gpu.launch("write_astray", 1, 0);
        }
    }

    /** The most host memory that may be pinned at once, beyond which pinning fails. */
    static long pinLimit() {
        return Long.getLong("sluice.cuda.pin-limit-mib", Integer.MAX_VALUE) << 20;
    }
}
