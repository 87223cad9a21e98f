package sluice.app.client;

import static org.assertj.core.api.Assertions.assertThat;

import cuzk.v1.AwaitProofResponse;
import java.nio.file.Path;
import sluice.app.Cli;
import sluice.filecoin.request.CheckedRequest;
import sluice.filecoin.request.ProofRequest;
import sluice.groth16.params.VerifyingKey;
import sluice.groth16.prover.Proof;
import sluice.groth16.prover.Verifier;

/** Judges what a server returns. */
public final class Proofs {
    private Proofs() {}

    /** Checks every partition of the proof against the request's own statement. */
    public static void assertProves(AwaitProofResponse result, ProofRequest request) {
        CheckedRequest checked = CheckedRequest.check(request);
        Path parameters = Cli.parameters(checked.circuit().toString());
        var verifier = new Verifier(VerifyingKey.read(
                parameters.resolve(checked.circuit().verifyingKeyFile().name())));

        assertThat(result.getStatus()).as(result.getErrorMessage()).isEqualTo(AwaitProofResponse.Status.COMPLETED);
        assertThat(result.getProof().size()).isEqualTo(checked.partitions() * Proof.BYTES);
        for (int partition = 0; partition < checked.partitions(); partition++) {
            byte[] part = result.getProof()
                    .substring(partition * Proof.BYTES, (partition + 1) * Proof.BYTES)
                    .toByteArray();
            assertThat(verifier.verify(Proof.parse(part), checked.publicInputs(partition)))
                    .as("partition %d", partition)
                    .isTrue();
        }
    }
}
