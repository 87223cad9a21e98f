package sluice.app.client;

import com.google.protobuf.ByteString;
import cuzk.v1.AwaitProofResponse;
import cuzk.v1.SubmitProofRequest;
import java.util.HexFormat;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import sluice.app.cli.RequestOptions;
import sluice.gateway.cuzk.EngineClient;
import sluice.groth16.SluiceException;

@Command(name = "single", description = "Has a running server prove one request.")
public final class SingleCommand extends ClientCommand {
    private static final int LONGEST_SHOWN_WHOLE = 256;
    private static final int SHOWN_OF_LONGER = 128;

    @Mixin
    private RequestOptions request = new RequestOptions();

    @Override
    protected void run() {
        SubmitProofRequest message = EngineClient.message(request.request());
        try (EngineClient client = connect()) {
            print(Trial.run(client, message));
        }
    }

    private void print(Trial trial) {
        AwaitProofResponse result = trial.result();
        line("%n=== Proof Result ===");
        line("status:    %s", result.getStatus());
        line("job_id:    %s", result.getJobId());
        if (!trial.completed()) {
            line("error:     %s", result.getErrorMessage());
            throw new SluiceException("no proof: " + result.getErrorMessage());
        }
        line(
                "timings:   total=%d ms (queue=%d ms, srs=%d ms, synth=%d ms, gpu=%d ms)",
                result.getTotalMs(),
                result.getQueueWaitMs(),
                result.getSrsLoadMs(),
                result.getSynthesisMs(),
                result.getGpuComputeMs());
        line("wall time: %d ms", trial.wall().toMillis());
        line("proof:     %d bytes (hex: %s)", result.getProof().size(), hex(result.getProof()));
    }

    private static String hex(ByteString proof) {
        return proof.size() <= LONGEST_SHOWN_WHOLE
                ? HexFormat.of().formatHex(proof.toByteArray())
                : hex(proof.substring(0, SHOWN_OF_LONGER)) + "...";
    }
}
