package sluice.actors.attempts;

import java.io.ByteArrayOutputStream;
import java.util.List;

/** How a job ended. */
public sealed interface Conclusion {
    /** Every partition, in order, verified and committed. */
    record Completed(List<PartitionProof> partitions) implements Conclusion {
        /** The partitions' proofs end to end, as Filecoin takes them. */
        public byte[] proof() {
            var whole = new ByteArrayOutputStream();
            partitions.forEach(partition -> whole.writeBytes(partition.proof()));
            return whole.toByteArray();
        }
    }

    record Failed(Diagnosis.Cause cause, String reason) implements Conclusion {}

    record Cancelled() implements Conclusion {}
}
