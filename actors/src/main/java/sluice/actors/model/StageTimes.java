package sluice.actors.model;

import java.util.Map;
import sluice.groth16.prover.Checkpoint.Phase;

/**
 * Where one partition's time went, in milliseconds. Partitions proved together share the device's time equally.
 *
 * @param queue from the job's arrival at the scheduler's queue until this attempt began
 * @param load loading parameters, charged to the first partition that waited for them
 * @param phases the parts of {@code gpu}
 */
public record StageTimes(
        long queue, long load, long synthesis, long transfer, long gpu, Map<Phase, Long> phases, long finish) {
    public static final StageTimes ZERO = new StageTimes(0, 0, 0, 0, 0, Map.of(), 0);

    /** With the two times that only the gateway knows. */
    public StageTimes atGateway(long queued, long finalized) {
        return new StageTimes(queued, load, synthesis, transfer, gpu, phases, finalized);
    }
}
