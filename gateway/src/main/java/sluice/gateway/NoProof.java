package sluice.gateway;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeoutException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sluice.actors.attempts.Diagnosis;
import sluice.actors.attempts.Diagnosis.Cause;
import sluice.filecoin.request.FaultySectorsException;
import sluice.gateway.jobs.JobResult;
import sluice.groth16.SluiceException;
import sluice.params.UnusableParametersException;

/** The results of jobs that end without a proof. */
final class NoProof {
    private static final Logger LOG = LoggerFactory.getLogger(NoProof.class);

    private NoProof() {}

    static JobResult cancelled(Job job, String reason) {
        return job.result(JobResult.Outcome.CANCELLED, new byte[0], reason, null);
    }

    static JobResult of(Job job, Diagnosis diagnosis, String reason) {
        return job.result(JobResult.Outcome.FAILED, new byte[0], reason, diagnosis);
    }

    static JobResult of(Job job, Throwable failure) {
        String message = String.valueOf(failure.getMessage());
        return switch (failure) {
            case CompletionException e when e.getCause() != null -> of(job, e.getCause());
            case UncheckedIOException e when e.getCause() != null -> of(job, e.getCause());
            case FaultySectorsException e -> of(job, new Diagnosis(Cause.FAULTY_SECTORS, e.sectors()), message);
            case UnusableParametersException _ -> of(job, Diagnosis.of(Cause.VERIFYING_KEY), message);
            case SluiceException _ -> of(job, Diagnosis.of(Cause.REQUEST), message);
            case IOException e -> of(job, Diagnosis.of(Cause.GATEWAY), "cannot read the spooled request: " + e);
            case TimeoutException _ -> of(job, Diagnosis.of(Cause.GATEWAY), "the gateway's disk does not answer");
            default -> {
                LOG.error("Job {} met a bug", job.info.id(), failure);
                yield of(job, Diagnosis.of(Cause.GATEWAY), "internal error: " + failure);
            }
        };
    }
}
