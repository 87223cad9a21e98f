package sluice.gateway.store;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import sluice.actors.attempts.AttemptHistory;
import sluice.actors.attempts.AttemptRecord;
import sluice.actors.attempts.PartitionProof;
import sluice.gateway.jobs.JobInfo;
import sluice.gateway.jobs.JobResult;

/**
 * What the store held of a job when it was opened.
 *
 * @param owed the addresses of the answers that have not been delivered
 */
public record StoredJob(JobInfo info, AttemptHistory history, Optional<JobResult> result, List<String> owed) {
    /** Empty if the rows lack the job's own. */
    static Optional<StoredJob> of(Collection<Row> rows) throws IOException {
        JobInfo info = null;
        JobResult result = null;
        List<PartitionProof> proofs = new ArrayList<>();
        List<AttemptRecord> attempts = new ArrayList<>();
        List<String> owed = new ArrayList<>();
        for (Row row : rows) {
            switch (row.kind()) {
                case INFO -> info = row.as(JobInfo.class);
                case ATTEMPT -> attempts.add(row.as(AttemptRecord.class));
                case PROOF -> proofs.add(row.as(PartitionProof.class));
                case RESULT -> result = row.as(JobResult.class);
                case OWED -> owed.add(row.item());
                case STATEMENT, KEY, USAGE -> {}
            }
        }
        return info == null
                ? Optional.empty()
                : Optional.of(
                        new StoredJob(info, new AttemptHistory(proofs, attempts), Optional.ofNullable(result), owed));
    }
}
