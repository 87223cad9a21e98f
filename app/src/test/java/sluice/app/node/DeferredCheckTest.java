package sluice.app.node;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import sluice.actors.model.Ending;
import sluice.app.Cli;
import sluice.app.cli.Progress;
import sluice.app.config.Settings;
import sluice.app.config.SettingsOptions;
import sluice.filecoin.CircuitId;
import sluice.filecoin.RegisteredProof;
import sluice.filecoin.fixture.Fixtures;
import sluice.filecoin.request.Payload;
import sluice.filecoin.request.ProofRequest;
import sluice.filecoin.vanilla.SectorProof;
import sluice.gateway.Ticket;
import sluice.gateway.jobs.Submission;

/** A WindowPoSt of so many sectors that the gateway leaves their hashing to the prover. */
@Timeout(120)
class DeferredCheckTest {
    private static final CircuitId CIRCUIT = CircuitId.parse("wpost-2k");

    private final ProofRequest request = Fixtures.create(RegisteredProof.usual(CIRCUIT), 1, 64);
    private final List<byte[]> entries = ((Payload.Entries) request.payload()).entries();

    @Test
    void theProverFindsOneFaultAndTheGatewayNamesThemAllAndBlamesNoWorker() throws IOException {
        List<Long> damaged = List.of(damage(entries.getFirst()), damage(entries.getLast()));
        Settings settings = new SettingsOptions()
                .load(new Progress(new PrintWriter(Writer.nullWriter())))
                .with("params.dir", Cli.parameters(CIRCUIT.toString()).toString());
        var cpu = new Devices(List.of(new DeviceSpec.Cpu(1)), "");
        try (var prover = new LocalProver(settings, cpu, List.of(CIRCUIT))) {
            prover.load(CIRCUIT);
            Ticket ticket = prover.submit(Submission.of("", request));

            assertThat(ticket.result().join().diagnosis().faultySectors()).isEqualTo(damaged);
            assertThat(prover.job(ticket).attempts())
                    .isNotEmpty()
                    .noneMatch(attempt -> attempt.ending() == Ending.BAD_PROOF);
        }
    }

    /** Changes its comm_r, which only a hash can show to be wrong, and returns the sector's number. */
    private static long damage(byte[] entry) {
        entry[Long.BYTES] ^= 1;
        return SectorProof.readNumber(entry);
    }
}
