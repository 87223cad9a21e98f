package sluice.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import sluice.filecoin.CircuitId;

/** The commands end to end, on the circuits that are cheap to prove. */
class ProveTest {
    private static final Path OFFICIAL_KEYS = Cli.VECTORS.resolve("params");
    private static final ObjectMapper JSON = new ObjectMapper();

    @TempDir
    Path folder;

    @Test
    void provesEveryPartitionOfAnOfficialRequest() throws IOException {
        List<String> request = Cli.officialRequest("wpost-2k-v1_2-multi");
        Path params = Cli.parameters("wpost-2k");
        Path proof = folder.resolve("a proof");

        Cli proved = Cli.run("prove", request, "--params", params, "--out", proof, "--json");

        assertThat(proved.err()).contains("proving wpost-2k on ", ", since ");
        assertThat(proved.json().get("official_key").asBoolean()).isFalse();
        assertThat(proof).hasSize(3 * 192);
        Cli.run("verify", request, "--params", params, "--proof", proof).succeeds();
        Cli.run("verify", request, "--params", OFFICIAL_KEYS, "--proof", proof).fails("not valid", "partition 0");
    }

    @Test
    void onlyAnUnblindedProofIsTheSameEveryTime() throws IOException {
        assertThat(prove("--unblinded")).isEqualTo(prove("--unblinded")).isNotEqualTo(prove("--json"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"winning-2k", "wpost-2k-v1-second", "wpost-2k-v1_2-multi"})
    void verifiesTheOfficialProversProofWithOnlyItsKey(String name) throws IOException {
        Path vectors = Cli.VECTORS.resolve("requests").resolve(name);
        Path statement = folder.resolve("statement.json");
        List<String> flags = Cli.words("--proof", vectors.resolve("unblinded.proof"), "--statement", statement);

        Cli.run("verify", Cli.officialRequest(name), "--params", OFFICIAL_KEYS, flags)
                .succeeds();

        assertThat(read(statement)).isEqualTo(read(vectors.resolve("statement.json")));
    }

    @ParameterizedTest
    @ValueSource(strings = {"porep-2k-synthetic", "snap-2k", "winning-2k", "wpost-2k-v1-multi"})
    void inspectGivesTheOfficialPublicInputs(String name) throws IOException {
        JsonNode report =
                Cli.run("inspect", Cli.officialRequest(name), "--json").json();

        assertThat(report.get("public_inputs"))
                .isEqualTo(read(Cli.VECTORS.resolve("requests").resolve(name).resolve("public-inputs.json")));
    }

    @Test
    void circuitGivesTheOfficialCountsAndHash() throws IOException {
        JsonNode report =
                Cli.run("circuit", "winning-2k", "--json", "--check-fixture").json();

        JsonNode official = read(Cli.VECTORS.resolve("circuits.json")).get("winning-2k");
        for (String field : List.of("inputs", "aux", "constraints", "hash")) {
            assertThat(report.get(field)).as(field).isEqualTo(official.get(field));
        }
        assertThat(report.get("rows_satisfied")).isEqualTo(official.get("constraints"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"porep-2k", "snap-2k", "winning-2k", "wpost-2k"})
    void aFixturesFlagsDescribeIt(String circuit) throws IOException {
        String flags = Cli.run("fixture", "--circuit", circuit, "--seed", 7, "--out", folder.resolve("input"))
                .succeeds()
                .out();

        JsonNode report = Cli.run("inspect", List.of(flags.strip().split(" ", -1)), "--json")
                .json();
        assertThat(report.get("circuit").asText()).isEqualTo(circuit);
        assertThat(folder.toFile().list()).containsExactly("input");
    }

    @Tag("slow")
    @Test
    void benchFullMakesParametersAndKeepsAProof() throws IOException {
        JsonNode report = Cli.run("bench", "full", "--circuit=wpost-2k", "--count=2", "--keep", folder, "--json")
                .json();

        assertThat(report.at("/sustained/finished_at_seconds")).hasSize(2);
        assertThat(report.at("/sustained/gpu_busy_share").asDouble()).isBetween(0.01, 1.05);
        assertThat(report.get("peak_host_bytes").asLong())
                .isGreaterThan(report.get("witness_bytes").asLong());
        String key = CircuitId.parse("wpost-2k").verifyingKeyFile().name();
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("wpost-2k.proof", "wpost-2k.statement.json", key);
    }

    @Tag("slow")
    @Test
    void benchSweepGivesEachPairItsCredits() throws IOException {
        List<String> sweep = Cli.words("bench", "sweep", "--circuit=wpost-2k", "--params", Cli.parameters("wpost-2k"));
        JsonNode points = Cli.run(sweep, "--workers=2", "--credits=1,3", "--count=1", "--json")
                .json()
                .get("points");

        assertThat(points.findValuesAsText("credits")).containsExactly("1", "3");
        assertThat(points.at("/1/slot_bytes").asLong())
                .isEqualTo(3 * points.at("/0/slot_bytes").asLong());
        assertThat(points.at("/1/gpu_seconds_per_partition/least").asDouble()).isPositive();
        Cli.run(sweep, "--credits=0").fails("--credits");
    }

    @Test
    void doctorProvesOnTheDeviceAndObjectsToTestParameters() {
        List<String> doctor = Cli.words(
                "doctor",
                "--params",
                Cli.parameters("wpost-2k"),
                "--backend=cpu",
                "--set=grpc.listen=\"127.0.0.1:0\"",
                "--set=data-dir=" + folder,
                "--set=jobs.disk-reserve=0");

        Cli strict = Cli.run(doctor);
        assertThat(strict.exit()).isOne();
        assertThat(strict.out()).contains("proved and verified", "fix: sluice params fetch --circuit wpost-2k");
        assertThat(Cli.run(doctor, "--set=params.allow-test=true").succeeds().out())
                .contains("can be served");
    }

    private byte[] prove(String flag) throws IOException {
        Path proof = folder.resolve("proof");
        Cli.run(
                        "prove",
                        Cli.officialRequest("wpost-2k-v1"),
                        "--params",
                        Cli.parameters("wpost-2k"),
                        "--out",
                        proof,
                        flag)
                .succeeds();
        return Files.readAllBytes(proof);
    }

    private static JsonNode read(Path file) throws IOException {
        return JSON.readTree(file.toFile());
    }
}
