package sluice.actors;

import sluice.actors.attempts.AttemptRecord;
import sluice.actors.attempts.PartitionProof;

/**
 * Where a gateway makes progress durable. Calls may block. They come in order on one thread, and never for
 * WinningPoSt, which does not wait for a disk. If one throws, the job fails with that message.
 */
public interface JobLog {
    /** For jobs that need not outlive the process. */
    JobLog NONE = new JobLog() {
        @Override
        public void record(AttemptRecord attempt) {}

        @Override
        public void commit(String job, PartitionProof proof) {}
    };

    /**
     * Called before an attempt starts, and again with its ending: the second replaces the first. The second may come
     * after the job has ended.
     */
    void record(AttemptRecord attempt);

    /** The partition is done once this returns. */
    void commit(String job, PartitionProof proof);
}
