package sluice.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sluice.filecoin.CircuitId;

/** Each mistake gets one line that names it, and leaves no output. */
class BadInputTest {
    private static final Path C1 = Cli.VECTORS.resolve("requests/porep-2k-v1_1/c1.json");
    private static final CircuitId WPOST = CircuitId.parse("wpost-2k");

    @TempDir
    Path inputs;

    @TempDir
    Path outputs;

    @AfterEach
    void nothingWasWritten() {
        assertThat(outputs).isEmptyDirectory();
    }

    @Test
    void truncatedJson() throws IOException {
        byte[] whole = Files.readAllBytes(C1);
        prove("--c1", Files.write(inputs.resolve("c1.json"), Arrays.copyOf(whole, whole.length / 2)))
                .fails("truncated");
    }

    @Test
    void foreignJson() {
        prove("--c1", Cli.VECTORS.resolve("circuits.json")).fails("Phase1Out");
    }

    @Test
    void aFieldElementThatIsNotCanonical() throws IOException {
        var json = new ObjectMapper();
        var wrapper = (ObjectNode) json.readTree(C1.toFile());
        var inner = json.readTree(wrapper.get("Phase1Out").binaryValue());
        ((ArrayNode) inner.get("comm_r")).set(31, 255);
        wrapper.put(
                "Phase1Out", Base64.getEncoder().encodeToString(inner.toString().getBytes(UTF_8)));

        prove("--c1", Files.writeString(inputs.resolve("c1.json"), wrapper.toString()))
                .fails("comm_r", "field element");
    }

    @Test
    void theWrongMinerOrSector() {
        prove("--c1", C1, "--miner-id", 1001).fails("miner", "1001");
        prove("--c1", C1, "--sector-num", 77).fails("sector", "77");
    }

    @Test
    void whatLotusBenchPrintsIsTakenInItsOwnPlaceOnly() throws IOException {
        Cli.run("inspect", "--c1", C1, "--miner-id", "t01000").succeeds();
        Cli.run("inspect", "--c1", C1, "--miner-id", "f1000").fails("not a miner id");
        String old = "bagboea4b5abcas7pz5zxhubktf3i2falpmgenhdhi6tu22ho25hy2bzlkls54kio";
        List<String> snap = Cli.words(
                "inspect",
                "--type=snap",
                "--vanilla=" + Cli.VECTORS.resolve("requests/snap-2k/vanilla.json"),
                "--comm-r-old=" + old,
                "--comm-r-new=bagboea4b5abcavyo7aiquap7decma7eakdtdw7bohnijuxovknc4jjr32yxczejv");
        assertThat(Cli.run(snap, "--comm-d-new=baga6ea4seaqloigzbeo3iqxphj3tsol4s4ftogyp7zq4dusboembzvnwi4p5cda"))
                .isEqualTo(Cli.run("inspect", Cli.officialRequest("snap-2k")).succeeds());
        Cli.run(snap, "--comm-d-new=" + old).fails("--comm-d-new", "but is a sealed CID");
    }

    @Test
    void checkAdvisesAFetchThatWillBeAccepted() throws IOException {
        Files.writeString(inputs.resolve(WPOST.verifyingKeyFile().name()), "damaged");
        assertThat(Cli.run("params", "check", "--dir", inputs).err())
                .contains("run: sluice params fetch --circuit wpost-2k --dir " + inputs);
        assertThat(Cli.run("params", "check", "--circuit", WPOST, "--dir", Cli.parameters("wpost-2k"))
                        .err())
                .contains("--dir ANOTHER-FOLDER");
    }

    @Test
    void flagsThatAreMissingOrUnreadable() {
        prove("--type", "wpost", "--c1", C1).fails("needs --vanilla");
        prove("--c1", inputs.resolve("absent.json")).fails("absent.json does not exist");
        prove("--type", "snap", "--vanilla", C1).fails("--comm-r-old");
        prove("--type", "seal").fails("unknown proof type 'seal'");
        prove("--c1", C1, "--gpu-memory", "15 gigs").fails("--gpu-memory", "'15 gigs'");
        prove("--c1", C1, "--gpu-memory", "15").fails("--gpu-memory", "write a unit");
        Cli.run("circuit", "porep-16g").fails("unknown circuit 'porep-16g'");
        Cli.run("fixture", "--circuit=wpost-2k", "--registered-proof=13", "--out", output())
                .fails("wpost-32g");
    }

    @Test
    void anOutputThatCannotBeWritten() {
        Cli.run("prove", "--c1", C1, "--out", outputs.resolve("absent/proof")).fails("cannot write");
        Cli.run("prove", "--c1", C1, "--out", outputs).fails("cannot write");
    }

    @Test
    void missingParameters() {
        prove("--c1", C1)
                .fails("porep-2k", CircuitId.parse("porep-2k").paramsFile().name(), "missing");
    }

    @Test
    void truncatedParameters() throws IOException {
        Path file = copyParameters();
        Files.write(file, Arrays.copyOf(Files.readAllBytes(file), 1_000_000));
        proveWindow().fails(file.toString(), "truncated");
    }

    @Test
    void aKeyFromOtherParameters() throws IOException {
        copyParameters();
        String key = WPOST.verifyingKeyFile().name();
        Files.copy(Cli.VECTORS.resolve("params").resolve(key), inputs.resolve(key), REPLACE_EXISTING);
        proveWindow().fails(key, "does not belong");
    }

    @Test
    void parametersOfAnotherCircuit() throws IOException {
        var winning = CircuitId.parse("winning-2k");
        Files.move(copyParameters(), inputs.resolve(winning.paramsFile().name()));
        Files.move(
                inputs.resolve(WPOST.verifyingKeyFile().name()),
                inputs.resolve(winning.verifyingKeyFile().name()));

        failsOnceStarted(
                prove(Cli.officialRequest("winning-2k")), winning.paramsFile().name(), "another circuit");
    }

    @Test
    void aFlippedByteInTheParameters() throws IOException {
        Path file = copyParameters();
        byte[] bytes = Files.readAllBytes(file);
        bytes[bytes.length - 10] ^= 1;
        Files.write(file, bytes);

        failsOnceStarted(proveWindow(), file.toString(), "not on the curve");
    }

    @Test
    void cudaNeverFallsBack() throws IOException {
        assumeFalse(Files.exists(Path.of("/dev/nvidiactl")));
        copyParameters();
        prove(Cli.officialRequest("wpost-2k-v1"), "--backend", "cuda").fails("the cuda backend cannot be used");
    }

    @Test
    void aProofOfTheWrongLength() throws IOException {
        Path proof = Files.write(inputs.resolve("proof"), new byte[191]);
        Cli.run("verify", Cli.officialRequest("winning-2k"), "--proof", proof, "--statement", output())
                .fails("191 bytes");
    }

    @Test
    void testParametersNeverGoAmongOthers() throws IOException {
        Path other = Files.writeString(inputs.resolve(WPOST.paramsFile().name()), "not ours");
        Cli.run("params", "generate", "--circuit", WPOST, "--dir", inputs).fails(inputs.toString());
        assertThat(other).hasContent("not ours");
        Cli.run("params", "generate", "--circuit", WPOST).fails("--dir");
    }

    @Test
    void preparingNeedsACircuitThatGainsAndItsParameters() {
        Cli.run("params", "prepare", "--circuit", "winning-2k", "--dir", inputs).fails("too small to gain");
        Cli.run("params", "prepare", "--circuit", WPOST, "--dir", inputs).fails("wpost-2k", "missing");
        Cli.run("params", "prepare", "--circuit", "snap-2k", "--dir", inputs).fails("snap-2k", "missing");
    }

    @Test
    void officialFilesNeverGoAmongTestParameters() {
        Cli.run(
                        "params",
                        "fetch",
                        "--circuit",
                        WPOST,
                        "--dir",
                        Cli.parameters("wpost-2k"),
                        "--gateway=http://127.0.0.1:0/")
                .fails("among test parameters");
    }

    @Test
    void serveRefusesTestParameters() {
        Cli.run(
                        "serve",
                        "--params",
                        Cli.parameters("wpost-2k"),
                        "--data-dir",
                        output(),
                        "--listen=127.0.0.1:0",
                        "--log-level=error")
                .fails("would fail on chain", "--allow-test-params");
    }

    /** The line that names the device comes first. */
    private static void failsOnceStarted(Cli run, String... parts) {
        List<String> errors = run.err()
                .lines()
                .filter(line -> !line.matches("(proving|loading)[ :].*"))
                .toList();
        new Cli(run.exit(), run.out(), String.join("\n", errors)).fails(parts);
    }

    private Path copyParameters() throws IOException {
        Path source = Cli.parameters("wpost-2k");
        Files.copy(
                source.resolve(WPOST.verifyingKeyFile().name()),
                inputs.resolve(WPOST.verifyingKeyFile().name()));
        return Files.copy(
                source.resolve(WPOST.paramsFile().name()),
                inputs.resolve(WPOST.paramsFile().name()));
    }

    private Cli proveWindow() throws IOException {
        return prove(Cli.officialRequest("wpost-2k-v1"));
    }

    private Cli prove(Object... flags) {
        return Cli.run("prove", Cli.words(flags), "--params", inputs, "--out", output());
    }

    private Path output() {
        return outputs.resolve("output");
    }
}
