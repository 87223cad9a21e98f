package sluice.app.proof;

import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import sluice.app.cli.BaseCommand;
import sluice.app.cli.CircuitOption;
import sluice.app.cli.OutputFile;
import sluice.app.cli.RequestOptions;
import sluice.app.cli.Scratch;
import sluice.filecoin.CircuitId;
import sluice.filecoin.RegisteredProof;
import sluice.filecoin.fixture.Fixtures;
import sluice.filecoin.request.ProofRequest;

@Command(name = "fixture", description = "Writes a valid input for a circuit, and prints the request flags for it.")
public final class FixtureCommand extends BaseCommand {
    @Mixin
    private final CircuitOption circuit = new CircuitOption();

    @Option(names = "--seed", paramLabel = "N", description = "Determines the input (default: 1).")
    private long seed = 1;

    @Option(names = "--out", paramLabel = "FILE", required = true, description = "The file for --c1 or --vanilla.")
    private Path out = Path.of("");

    @Option(
            names = "--registered-proof",
            paramLabel = "N",
            description = "One of the circuit's proof types (default: the one that Curio usually sends).")
    private @Nullable Long registeredProof;

    @Option(names = "--sectors", paramLabel = "N", description = "WindowPoSt: how many (default: a full partition).")
    private @Nullable Integer sectors;

    @Option(names = "--empty", description = "PoRep: a sector with no data, as a batch sealer makes.")
    private boolean empty;

    @Override
    protected void run() throws IOException {
        RegisteredProof proof = proofType(circuit.id());
        int count = sectorCount();
        OutputFile output = OutputFile.at(out);
        try (var scratch = Scratch.temporary()) {
            Path draft = scratch.resolve("fixture");
            ProofRequest request = progress()
                    .during(
                            "making the fixture",
                            _ -> empty
                                    ? Fixtures.writeEmpty(proof, seed, draft)
                                    : Fixtures.write(proof, seed, count, draft));
            output.copyFrom(draft);
            out().println(RequestOptions.commandLine(request, out));
        }
    }

    private RegisteredProof proofType(CircuitId id) {
        RegisteredProof proof =
                registeredProof == null ? RegisteredProof.usual(id) : RegisteredProof.of(id.kind(), registeredProof);
        if (!proof.circuit().equals(id)) {
            throw misuse("registered proof " + proof + " belongs to " + proof.circuit() + ", not " + id);
        }
        return proof;
    }

    private int sectorCount() {
        if (sectors == null) {
            return Fixtures.FULL_PARTITION;
        }
        if (sectors < 1) {
            throw misuse("--sectors must be at least 1");
        }
        if (empty && sectors > 1) {
            throw misuse("--empty makes one sector, so it cannot go with --sectors " + sectors);
        }
        return sectors;
    }
}
