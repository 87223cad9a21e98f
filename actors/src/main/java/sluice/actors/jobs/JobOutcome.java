package sluice.actors.jobs;

import java.io.ByteArrayOutputStream;
import java.util.List;

/** How a job ended. */
public sealed interface JobOutcome {
    /** Every partition, in order, verified and committed. */
    record Completed(List<PartitionProof> partitions) implements JobOutcome {
        /** The partitions' proofs end to end, as Filecoin takes them. */
        public byte[] proof() {
            var whole = new ByteArrayOutputStream();
            partitions.forEach(partition -> whole.writeBytes(partition.proof()));
            return whole.toByteArray();
        }
    }

    record Failed(Diagnosis.Cause cause, String reason) implements JobOutcome {}

    record Cancelled() implements JobOutcome {}
}
