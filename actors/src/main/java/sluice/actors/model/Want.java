package sluice.actors.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The absolute state of one job's unfinished partitions. With no parts, nothing more is wanted for it.
 *
 * @param alone its next attempts must have their nodes to themselves
 */
public record Want(JobSpec job, boolean alone, List<Part> parts) {
    /**
     * One partition.
     *
     * @param attempt the number of the attempt that is running, or of the next one
     * @param avoid the nodes that have failed this partition
     * @param probe a worker that is suspected of a wrong result and should have it again, with a new partner; or empty
     * @param placed null while the partition waits
     */
    public record Part(
            int partition,
            int attempt,
            List<String> avoid,
            String probe,
            @Nullable Placed placed) {}

    /** The nodes of a running attempt. Once it is {@code proved}, it holds only a Finalizer credit. */
    public record Placed(String gpu, String synth, boolean proved) {}
}
