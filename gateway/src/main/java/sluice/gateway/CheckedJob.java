package sluice.gateway;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import sluice.actors.PartitionSource;
import sluice.actors.attempts.PartitionProof;
import sluice.filecoin.request.CheckedRequest;
import sluice.filecoin.request.ProofRequest;
import sluice.filecoin.statement.Statement;
import sluice.gateway.jobs.JobInfo;
import sluice.gateway.store.KeptRequest;
import sluice.gateway.store.Row;
import sluice.groth16.field.Fr;
import sluice.groth16.params.VerifyingKey;
import sluice.params.ParameterStore;
import sluice.params.UnusableParametersException;

/**
 * A job that has passed its check, tied to the key that was in force at its check.
 *
 * @param restOfCheck starts, once, whatever its check has left to the prover
 * @param sound its partitions' proofs from before the check that verify under that key
 * @param waitedMillis from its acceptance until the check began
 */
record CheckedJob(
        JobInfo info,
        KeptRequest request,
        Function<ProofRequest, CheckedRequest> checker,
        Supplier<CompletableFuture<?>> restOfCheck,
        ParameterStore parameters,
        ParameterStore.Key tiedTo,
        Statement statement,
        Row statementRow,
        List<PartitionProof> sound,
        long waitedMillis,
        long checkMillis)
        implements PartitionSource {

    /** The job must begin again. */
    static final class KeyReplacedException extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    @Override
    public byte[] input(int partition) {
        try {
            return request.input(partition, checker);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public List<Fr> publicInputs(int partition) {
        return statement.publicInputs(partition);
    }

    @Override
    public VerifyingKey key() {
        try {
            if (!parameters.key(statement.circuit()).id().equals(tiedTo.id())) {
                throw new KeyReplacedException();
            }
        } catch (UnusableParametersException _) {
            // A key stays in force until a usable one replaces it.
        }
        return tiedTo.key();
    }

    @Override
    public void requireSound() {
        var _ = restOfCheck.get().join();
    }

    @Override
    public boolean blinded() {
        return info.blinded();
    }
}
