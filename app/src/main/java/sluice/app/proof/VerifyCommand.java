package sluice.app.proof;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import sluice.app.cli.BaseCommand;
import sluice.app.cli.OutputFile;
import sluice.app.cli.Report;
import sluice.app.cli.ReportOptions;
import sluice.app.cli.RequestOptions;
import sluice.app.config.SettingsOptions;
import sluice.filecoin.request.CheckedRequest;
import sluice.filecoin.statement.Statement;
import sluice.groth16.SluiceException;
import sluice.groth16.prover.Proof;
import sluice.groth16.prover.Verifier;
import sluice.params.ParameterStore;

@Command(name = "verify", description = "Checks a proof against its request. It needs only the .vk file.")
public final class VerifyCommand extends BaseCommand {
    @Mixin
    private final RequestOptions request = new RequestOptions();

    @Option(names = "--proof", paramLabel = "FILE", required = true, description = "192 bytes for each partition.")
    private Path proof = Path.of("");

    @Option(names = "--statement", paramLabel = "FILE", description = "Also write what was proved, as JSON.")
    private @Nullable Path statementFile;

    @Mixin
    private final SettingsOptions options = new SettingsOptions();

    @Mixin
    private final ReportOptions format = new ReportOptions();

    @Override
    protected void run() throws IOException {
        var store = new ParameterStore(options.load(progress()).params().dir(), true);
        Statement statement = CheckedRequest.check(request.request()).statement();
        verify(statement, proof, store);
        if (statementFile != null) {
            OutputFile.at(statementFile).write(statement.toJson().getBytes(UTF_8));
        }
        format.print(
                out(),
                new Report()
                        .put("valid", true)
                        .put("circuit", statement.circuit().toString())
                        .put("partitions", statement.partitions())
                        .put("official_key", store.hasOfficialKey(statement.circuit())));
    }

    /** Returns only if every partition's proof holds. */
    static void verify(Statement statement, Path proofFile, ParameterStore store) throws IOException {
        long expected = (long) statement.partitions() * Proof.BYTES;
        if (Files.size(proofFile) != expected) {
            throw new SluiceException("%s has %d bytes, and this request's proof has %d"
                    .formatted(proofFile, Files.size(proofFile), expected));
        }
        byte[] proofs = Files.readAllBytes(proofFile);
        Path keyFile = store.folder().key(statement.circuit());
        var verifier = new Verifier(store.key(statement.circuit()).key());
        for (int partition = 0; partition < statement.partitions(); partition++) {
            byte[] bytes = Arrays.copyOfRange(proofs, partition * Proof.BYTES, (partition + 1) * Proof.BYTES);
            if (!verifier.verify(Proof.parse(bytes), statement.publicInputs(partition))) {
                throw new SluiceException("the proof is not valid: partition %d does not hold for this request under %s"
                        .formatted(partition, keyFile));
            }
        }
    }
}
