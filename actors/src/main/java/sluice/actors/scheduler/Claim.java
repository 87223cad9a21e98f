package sluice.actors.scheduler;

import org.jspecify.annotations.Nullable;
import sluice.actors.model.AttemptId;
import sluice.actors.model.Held;
import sluice.actors.model.JobSpec;
import sluice.actors.model.Stage;
import sluice.actors.protocol.Message.Assign;

/**
 * Credits that an attempt is believed to hold: one each from a GPU node, a synthesis worker and its gateway.
 *
 * <p>A claim counts against a worker only until that worker reports the attempt. From then on the worker's own reports
 * say when the credit is back.
 */
final class Claim {
    final AttemptId attempt;
    final JobSpec job;
    final boolean alone;
    final Worker gpu;
    final Worker synth;
    /** The assignment, until the gateway has been seen to take it. */
    @Nullable
    Assign unanswered;

    boolean atWorkers = true;

    Claim(AttemptId attempt, JobSpec job, boolean alone, Worker gpu, Worker synth) {
        this.attempt = attempt;
        this.job = job;
        this.alone = alone;
        this.gpu = gpu;
        this.synth = synth;
    }

    Held asHeld() {
        return new Held(attempt, job.circuit(), job.work(), Stage.RESERVING, alone);
    }

    /** The attempt needs neither worker any more. */
    void leaveWorkers() {
        atWorkers = false;
        gpu.forget(attempt);
        synth.forget(attempt);
    }
}
