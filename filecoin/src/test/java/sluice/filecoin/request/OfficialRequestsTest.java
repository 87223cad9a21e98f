package sluice.filecoin.request;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import sluice.filecoin.CircuitId;
import sluice.filecoin.ProofKind;
import sluice.filecoin.Vectors;
import sluice.filecoin.input.PartitionInput;
import sluice.filecoin.statement.PostStatement;
import sluice.filecoin.vanilla.C1File;
import sluice.filecoin.vanilla.SectorProof;
import sluice.filecoin.vanilla.UpdateProof;

/** Requests that nobody here wrote: sectors sealed by the official crates, and a real 32 GiB sector's PoSt. */
class OfficialRequestsTest {
    @ParameterizedTest
    @MethodSource("sluice.filecoin.Vectors#requestNames")
    void passesWithTheOfficialStatementAndPublicInputs(String name) throws IOException {
        ProofRequest request = Vectors.request(name);
        CheckedRequest checked = CheckedRequest.check(request);
        JsonNode inputs = Vectors.json("requests/" + name + "/public-inputs.json");

        assertThat(Vectors.JSON.readTree(checked.statement().toJson()))
                .isEqualTo(Vectors.json("requests/" + name + "/statement.json"));
        assertThat(request.circuit()).isEqualTo(checked.circuit());
        assertThat(request.partitions()).isEqualTo(checked.partitions()).isEqualTo(inputs.size());
        for (int k = 0; k < checked.partitions(); k++) {
            assertThat(checked.publicInputs(k)).isEqualTo(Vectors.elements(inputs.get(k)));
            assertThat(PartitionInput.fromBytes(checked.partitionInput(k))).isEqualTo(checked.input(k));
        }
    }

    @ParameterizedTest
    @MethodSource("sluice.filecoin.Vectors#requestNames")
    void isWrittenBackByteForByte(String name) throws IOException {
        ProofRequest request = Vectors.request(name);
        CircuitId circuit = request.circuit();
        if (circuit.kind() == ProofKind.POREP) {
            ByteArrayOutputStream written = new ByteArrayOutputStream();
            C1File.read(request.c1()::open).write(written);
            assertThat(Vectors.JSON.readTree(written.toByteArray()))
                    .isEqualTo(Vectors.json("requests/" + name + "/c1.json"));
            return;
        }
        for (byte[] entry : Requests.entries(request)) {
            byte[] written = circuit.kind() == ProofKind.SNAP
                    ? UpdateProof.read(circuit, entry).toBytes(circuit)
                    : SectorProof.read(circuit, entry).toBytes(circuit);
            assertThat(written).isEqualTo(entry);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {8, 13})
    void aRealSectorFromCurioPassesUnderBothVersions(int type) {
        Path file = Path.of(System.getProperty("sluice.shared"), "data", "post.vproof");
        assumeTrue(Files.exists(file));
        byte[] zeros = new byte[32];
        CheckedRequest checked = CheckedRequest.check(new ProofRequest(
                ProofKind.WINDOW_POST, type, 1000, 0, 0, zeros, zeros, zeros, zeros, Payload.vanillaFile(file)));

        assertThat(((PostStatement) checked.statement()).challenges(0))
                .containsExactly(
                        707914199L,
                        439148358L,
                        967788220L,
                        548708700L,
                        1061661429L,
                        6202012L,
                        1055504637L,
                        389535735L,
                        1000069704L,
                        600088878L);
        assertThat(checked.publicInputs(0)).hasSize(25_839);
    }
}
