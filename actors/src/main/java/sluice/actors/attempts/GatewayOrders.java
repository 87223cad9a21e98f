package sluice.actors.attempts;

import sluice.actors.model.AttemptId;
import sluice.actors.model.JobSpec;
import sluice.groth16.prover.GroupSums;

/** The work that an {@link AttemptTracker} orders. No method blocks or calls back before it returns. */
public interface GatewayOrders {
    /**
     * Writes the attempt down (unless it is WinningPoSt) and reads its input into a buffer. Answered by {@link
     * AttemptTracker#prepared} or {@link AttemptTracker#fail}.
     */
    void prepare(JobSpec job, AttemptRecord attempt);

    /** The input is no longer needed. This may be repeated, and may come before {@code prepare} is answered. */
    void dropInput(AttemptId attempt);

    /** Blinds and checks the sums. Answered by {@link AttemptTracker#verified} or {@link AttemptTracker#rejected}. */
    void check(JobSpec job, AttemptId attempt, GroupSums sums);

    /** Answered by {@link AttemptTracker#committed}, whether or not it also fails the job. */
    void commit(JobSpec job, AttemptId attempt, PartitionProof proof);

    /** Writes down how an attempt ended. Nothing waits for that. */
    void attemptEnded(JobSpec job, AttemptRecord attempt);

    /** Called exactly once for each job. */
    void jobEnded(JobSpec job, Conclusion outcome);
}
