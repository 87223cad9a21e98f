package sluice.gateway;

import java.util.Arrays;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sluice.actors.attempts.Diagnosis;
import sluice.filecoin.CircuitId;
import sluice.filecoin.statement.Statement;
import sluice.gateway.jobs.JobResult;
import sluice.gateway.store.Journal;
import sluice.gateway.store.Row;
import sluice.groth16.SluiceException;
import sluice.groth16.prover.Proof;
import sluice.groth16.prover.Verifier;
import sluice.params.ParameterStore;

/**
 * Verifies a completed job's proof again before it is handed out, once for each start and each key. That is done on
 * the thread of whoever asks, so it delays no one else.
 */
record StoredProofs(ParameterStore parameters, Journal journal) {
    private static final Logger LOG = LoggerFactory.getLogger(StoredProofs.class);

    /**
     * The result as it may leave: itself, or a failure in place of a proof that does not hold. The store is left as it
     * is, so the proof is good again if its key comes back.
     *
     * @param asked the statement of the caller's own request, if it has sent one
     */
    JobResult confirmed(Job job, JobResult result, Supplier<Optional<Statement>> asked) {
        try {
            if (result.outcome() != JobResult.Outcome.COMPLETED || holds(job, result.proof(), asked)) {
                return result;
            }
            return failure(
                    result, "its stored proof does not verify under the key now in force; send the request again");
        } catch (SluiceException e) {
            return failure(result, "its stored proof cannot be verified: " + e.getMessage());
        }
    }

    static boolean verifies(byte[] proof, int partition, Statement statement, ParameterStore.Key key) {
        try {
            return partition >= 0
                    && partition < statement.partitions()
                    && new Verifier(key.key()).verify(Proof.parse(proof), statement.publicInputs(partition));
        } catch (SluiceException notAProof) {
            return false;
        }
    }

    static boolean verifiesWhole(byte[] proof, Statement statement, ParameterStore.Key key) {
        return proof.length == statement.partitions() * Proof.BYTES
                && IntStream.range(0, statement.partitions())
                        .allMatch(index -> verifies(partition(proof, index), index, statement, key));
    }

    private boolean holds(Job job, byte[] proof, Supplier<Optional<Statement>> asked) {
        String id = job.info.id();
        ParameterStore.Key key = parameters.key(CircuitId.parse(job.info.circuit()));
        synchronized (job) {
            Job.Verdict known = job.verdict;
            if (known != null && known.keyId().equals(key.id())) {
                return known.holds();
            }
            Optional<Statement> statement = journal.read(id, Row.Kind.STATEMENT)
                    .map(Statement::fromJson)
                    .or(asked);
            if (statement.isEmpty()) {
                IntStream.range(0, job.info.partitions()).forEach(index -> Proof.parse(partition(proof, index)));
                return journal.read(id, Row.Kind.KEY).equals(Optional.of(key.id()));
            }
            boolean holds = verifiesWhole(proof, statement.get(), key);
            if (!holds) {
                LOG.warn("The stored proof of job {} does not verify under the key now in force", id);
            }
            job.verdict = new Job.Verdict(key.id(), holds);
            return holds;
        }
    }

    private static byte[] partition(byte[] proof, int index) {
        return Arrays.copyOfRange(proof, index * Proof.BYTES, (index + 1) * Proof.BYTES);
    }

    private static JobResult failure(JobResult result, String reason) {
        return new JobResult(
                result.jobId(),
                JobResult.Outcome.FAILED,
                new byte[0],
                reason,
                Diagnosis.of(Diagnosis.Cause.VERIFYING_KEY),
                result.timings());
    }
}
