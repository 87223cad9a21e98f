package sluice.actors.attempts;

import org.jspecify.annotations.Nullable;
import sluice.actors.model.AttemptId;
import sluice.actors.model.Ending;
import sluice.actors.model.Epoch;
import sluice.actors.model.JobSpec;
import sluice.actors.model.Order;
import sluice.actors.model.Peer;
import sluice.actors.model.Stage;
import sluice.actors.model.StageTimes;
import sluice.actors.protocol.Status.Running;

/** An open attempt at its gateway. It holds one Finalizer credit. */
final class Attempt {
    final AttemptId id;
    final Partition partition;
    final Epoch epoch;
    final Peer gpu;
    final Peer synth;
    final boolean alone;
    final long startedAt;

    Stage stage = Stage.RECORDING;
    long heardAt;
    StageTimes times = StageTimes.ZERO;
    /** Null until the attempt is recorded. */
    @Nullable
    Order order;

    Attempt(Partition partition, Epoch epoch, Peer gpu, Peer synth, long now) {
        this.id = new AttemptId(partition.job.spec.id(), partition.index, partition.nextNumber++);
        this.partition = partition;
        this.epoch = epoch;
        this.gpu = gpu;
        this.synth = synth;
        this.alone = partition.suspect();
        this.startedAt = now;
        this.heardAt = now;
    }

    JobSpec spec() {
        return partition.job.spec;
    }

    /** Whether the GPU node has been asked, and has not yet given its sums. */
    boolean atGpu() {
        return stage != Stage.RECORDING && !proved();
    }

    /** Whether it cannot give sums without this process. */
    boolean needs(String process) {
        return !proved()
                && (gpu.process().equals(process) || (synth.process().equals(process) && stage.before(Stage.READY)));
    }

    boolean proved() {
        return !stage.before(Stage.FINALIZING);
    }

    AttemptRecord record(@Nullable Ending ending, String reason) {
        return new AttemptRecord(id, gpu.name(), synth.name(), ending, reason);
    }

    Running describe(long now) {
        return new Running(id, spec().circuit(), stage, gpu.name(), synth.name(), now - startedAt);
    }
}
