package sluice.gateway;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import sluice.filecoin.CircuitId;
import sluice.filecoin.input.PartitionInput;
import sluice.filecoin.request.ProofRequest;
import sluice.gateway.jobs.JobInfo;
import sluice.gateway.jobs.Submission;
import sluice.gateway.store.RequestFile;
import sluice.groth16.SluiceException;

/**
 * The job that a submission would become, worked out without parsing its vanilla proofs or writing anything.
 *
 * @param fault why it cannot be proved, if that shows already
 */
record Draft(JobInfo info, Optional<SluiceException> fault) {
    static Draft of(Submission submission, long order) {
        ProofRequest request = submission.request();
        try {
            CircuitId circuit = request.circuit();
            int partitions = request.partitions();
            long inputBytes = (long) partitions * PartitionInput.byteLength(circuit);
            return new Draft(info(submission, circuit.toString(), partitions, inputBytes, order), Optional.empty());
        } catch (SluiceException fault) {
            return new Draft(info(submission, "", 0, 0, order), Optional.of(fault));
        }
    }

    private static JobInfo info(Submission submission, String circuit, int partitions, long inputBytes, long order) {
        ProofRequest request = submission.request();
        RequestFile.Fingerprint content;
        try {
            content = RequestFile.fingerprint(request);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new JobInfo(
                UUID.randomUUID().toString(),
                submission.requestId(),
                content.digest(),
                request.kind(),
                circuit,
                partitions,
                request.minerId(),
                request.sectorNumber(),
                submission.priority(),
                submission.blinded(),
                submission.market(),
                content.bytes() + inputBytes,
                System.currentTimeMillis(),
                order,
                circuit.isEmpty() ? List.of() : request.sectorNumbers());
    }
}
