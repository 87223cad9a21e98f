package sluice.gpu.cuda.driver;

import java.util.Optional;

/**
 * A card as the driver lists it.
 *
 * @param capability its compute capability, such as 86 for 8.6
 */
public record CudaDevice(int ordinal, String name, long totalBytes, int capability) {
    /** Kept back from a stated limit, for the context, the kernels' code and their stacks. */
    public static final long DRIVER_BYTES = 768L << 20;

    /** The oldest architecture in native/build. */
    static final int LEAST_CAPABILITY = 75;

    /** Why the kernels cannot run on it, if it is too old for them. */
    public Optional<String> tooOld() {
        return capability >= LEAST_CAPABILITY
                ? Optional.empty()
                : Optional.of("its compute capability is %s, and Sluice needs %s or later"
                        .formatted(capability / 10.0, LEAST_CAPABILITY / 10.0));
    }

    /** What is left for circuits if the process may take so much of the card, or all of it for 0. */
    public long usableBytes(long limitBytes) {
        return Math.max(0, (limitBytes == 0 ? totalBytes : Math.min(limitBytes, totalBytes)) - DRIVER_BYTES);
    }
}
