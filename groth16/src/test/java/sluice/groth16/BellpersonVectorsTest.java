package sluice.groth16;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sluice.groth16.field.Fr;
import sluice.groth16.params.VerifyingKey;
import sluice.groth16.prover.CpuBackend;
import sluice.groth16.prover.GroupSums;
import sluice.groth16.prover.LoadedCircuit;
import sluice.groth16.prover.Proof;
import sluice.groth16.prover.Verifier;

/** Agreement with files that bellperson made. */
class BellpersonVectorsTest {
    private static final Path PARAMS = TinyCircuit.FOLDER.resolve("tiny.params");
    private static final Path KEY = TinyCircuit.FOLDER.resolve("tiny.vk");

    @Test
    void generatedParametersAreTheSameBytes(@TempDir Path folder) throws IOException {
        Path params = SampleProofs.generate(TinyCircuit.read().shape(), TinyCircuit.SEED, folder);

        assertThat(params).hasSameBinaryContentAs(PARAMS);
        assertThat(folder.resolve("test.vk")).hasSameBinaryContentAs(KEY);
    }

    @Test
    void theUnblindedProofIsTheSameBytes() throws IOException {
        TinyCircuit tiny = TinyCircuit.read();
        try (CpuBackend backend = new CpuBackend(2);
                LoadedCircuit circuit = SampleProofs.load(backend, tiny.shape(), PARAMS)) {
            GroupSums sums = SampleProofs.prove(circuit, tiny.witness());

            assertThat(TinyCircuit.FOLDER.resolve("unblinded.proof"))
                    .hasBinaryContent(Proof.unblinded(sums, VerifyingKey.read(KEY))
                            .orElseThrow()
                            .toBytes());
        }
    }

    @Test
    void aBlindedProofVerifiesForItsInputsOnly() throws IOException {
        Proof proof = Proof.parse(Files.readAllBytes(TinyCircuit.FOLDER.resolve("r11-s13.proof")));
        Verifier verifier = new Verifier(VerifyingKey.read(KEY));

        assertThat(verifier.verify(proof, List.of(Fr.of(35), Fr.of(3)))).isTrue();
        assertThat(verifier.verify(proof, List.of(Fr.of(3), Fr.of(35)))).isFalse();
    }

    @ParameterizedTest
    @CsvSource({"winning-2k, winning-2k", "wpost-2k, wpost-2k-v1-short", "wpost-2k, wpost-2k-v1_2-multi"})
    void eachPartitionOfAnOfficialProofVerifies(String circuit, String request) throws IOException {
        Path vectors = TinyCircuit.FOLDER.getParent();
        Path folder = vectors.resolve("requests").resolve(request);
        ObjectMapper json = new ObjectMapper();
        String name = json.readTree(vectors.resolve("params.json").toFile())
                .get(circuit)
                .get("file")
                .asText();
        Verifier verifier =
                new Verifier(VerifyingKey.read(vectors.resolve("params").resolve(name.replace(".params", ".vk"))));
        String[][] partitions =
                json.readValue(folder.resolve("public-inputs.json").toFile(), String[][].class);
        ByteBuffer proofs = ByteBuffer.wrap(Files.readAllBytes(folder.resolve("unblinded.proof")));

        for (String[] partition : partitions) {
            List<Fr> inputs = Stream.of(partition)
                    .map(HexFormat.of()::parseHex)
                    .map(Fr::fromBytes)
                    .toList();
            byte[] proof = new byte[Proof.BYTES];
            proofs.get(proof);

            assertThat(verifier.verify(Proof.parse(proof), inputs)).isTrue();
            assertThat(verifier.verify(Proof.parse(proof), inputs.reversed())).isFalse();
        }
        assertThat(proofs.remaining()).isZero();
    }
}
