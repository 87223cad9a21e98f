package sluice.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;
import sluice.app.cli.Progress;
import sluice.app.config.DeviceOptions;
import sluice.app.config.Settings;
import sluice.app.node.ChildJvm;
import sluice.app.node.Devices;
import sluice.app.node.LocalProver;
import sluice.filecoin.CircuitId;
import sluice.filecoin.RegisteredProof;
import sluice.filecoin.fixture.Fixtures;
import sluice.gateway.Ticket;
import sluice.gateway.jobs.JobResult;
import sluice.gateway.jobs.JobView;
import sluice.gateway.jobs.Submission;

/** Faults that other Filecoin provers shipped, where only a whole node can show them. */
@Timeout(1800)
class FieldFaultsTest {
    private static final CircuitId WINDOW = CircuitId.parse("wpost-2k");
    private static final int PROOF_BYTES = 192;

    @TempDir
    Path folder;

    /** The first WindowPoSt version draws its challenges from a sector's position (rust-fil-proofs issue 1270). */
    @Test
    void aPartitionProvedAloneMergesWithTheOthers() throws IOException {
        byte[] whole = unblinded("wpost-2k-v1-multi");

        assertThat(unblinded("wpost-2k-v1-second")).isEqualTo(Arrays.copyOfRange(whole, PROOF_BYTES, 2 * PROOF_BYTES));
    }

    /** Locks held inside a small pool hung bellperson (its issue 146). */
    @Test
    void twoPostsShareOneThreadAndACancelLeavesItWorking() throws Exception {
        List<String> flags = Cli.words(
                "--params",
                Cli.parameters("wpost-2k"),
                "--backend=cpu",
                "--set=gpu.cpu-threads=1",
                "--set=synthesis.threads=1",
                "--set=jobs.finalizer-threads=1");
        Settings settings = CommandLine.populateCommand(new DeviceOptions(), flags.toArray(String[]::new))
                .load(new Progress(new PrintWriter(Writer.nullWriter())));
        try (var prover = new LocalProver(settings, Devices.choose(settings), List.of(WINDOW))) {
            prover.load(WINDOW);
            Ticket cancelled = prover.submit(window(1, 40));
            Ticket other = prover.submit(window(2, 1));
            while (prover.job(cancelled).state() != JobView.State.RUNNING) {
                Thread.sleep(20);
            }

            cancelled.cancel();

            assertThat(cancelled.result().join().outcome()).isEqualTo(JobResult.Outcome.CANCELLED);
            assertThat(prover.await(other, _ -> {}).proof()).hasSize(PROOF_BYTES);
            assertThat(prover.await(prover.submit(window(1, 1)), _ -> {}).proof())
                    .hasSize(PROOF_BYTES);
        }
    }

    /** Only 64 GiB sectors have the 8-8-2 tree, and SupraSeal's proofs for them were off the curve (its issue 32). */
    @Test
    @Tag("slow")
    void provesThe64GiBTreeShape() {
        List<String> request = fixture("winning-64g");
        List<String> params = Cli.words("--params", Cli.parameters("winning-64g"));
        Path proof = folder.resolve("proof");

        Cli.run("prove", request, params, "--out", proof).succeeds();

        Cli.run("verify", request, params, "--proof", proof).succeeds();
    }

    /** cuzk takes about 3 GiB to parse one. */
    @Test
    @Tag("slow")
    void aFullSizeC1FileIsCheckedInASmallHeap() throws Exception {
        ProcessBuilder inspect = ChildJvm.sluice(Cli.words("inspect", fixture("porep-32g")));
        inspect.command().add(inspect.command().indexOf("-cp"), "-Xmx150m");

        Process process = inspect.redirectErrorStream(true).start();

        assertThat(process.getInputStream()).asString(UTF_8).contains("porep-32g");
        assertThat(process.waitFor()).isZero();
    }

    private List<String> fixture(String circuit) {
        Cli made = Cli.run("fixture", "--circuit", circuit, "--out", folder.resolve("input"));
        return List.of(made.succeeds().out().strip().split(" ", -1));
    }

    private static Submission window(long seed, int partitions) {
        return Submission.of("", Fixtures.create(RegisteredProof.usual(WINDOW), seed, partitions * WINDOW.sectors()));
    }

    private byte[] unblinded(String request) throws IOException {
        Path proof = folder.resolve(request);
        Path params = Cli.parameters("wpost-2k");
        Cli.run("prove", Cli.officialRequest(request), "--params", params, "--unblinded", "--out", proof)
                .succeeds();
        return Files.readAllBytes(proof);
    }
}
