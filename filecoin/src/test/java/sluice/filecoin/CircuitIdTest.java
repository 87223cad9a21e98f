package sluice.filecoin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import sluice.groth16.SluiceException;

class CircuitIdTest {
    @Test
    void everyIdParsesBack() {
        assertThat(CircuitId.all())
                .hasSize(20)
                .allMatch(id -> CircuitId.parse(id.toString()).equals(id));
        assertThat(CircuitId.parse(" PoRep-32G")).isEqualTo(new CircuitId(ProofKind.POREP, SectorSize.GIB_32));
        assertThatThrownBy(() -> CircuitId.parse("porep-16g"))
                .isInstanceOf(SluiceException.class)
                .hasMessageContaining("porep-16g");
    }

    @Test
    void takesCuzkBenchsTypeNames() {
        assertThat(ProofKind.parse("Seal-Commit")).isEqualTo(ProofKind.POREP);
        assertThat(ProofKind.parse("WindowPoSt")).isEqualTo(ProofKind.WINDOW_POST);
        assertThat(ProofKind.parse("update")).isEqualTo(ProofKind.SNAP);
    }

    @Test
    void aNumberMeansSomethingElseForEachKind() {
        assertThat(RegisteredProof.of(ProofKind.POREP, 13).name()).isEqualTo("StackedDrg32GiBV1_1_Feat_SyntheticPoRep");
        assertThat(RegisteredProof.of(ProofKind.WINDOW_POST, 13).name()).isEqualTo("StackedDrgWindow32GiBV1_2");
        assertThatThrownBy(() -> RegisteredProof.of(ProofKind.WINDOW_POST, 0))
                .hasMessage(
                        "registered proof 0 is not a WindowPoSt type: those are 5 to 14, usually 13 at 32GiB and 14 at 64GiB");
    }

    @Test
    void parameterFilesHaveTheNamesThatTheOfficialCratesChose() {
        JsonNode made = Vectors.json("params.json");
        assertThat(made).isNotEmpty();
        made.forEachEntry(
                (id, file) -> assertThat(CircuitId.parse(id).paramsFile().name())
                        .isEqualTo(file.get("file").asText()));
    }

    @Test
    void theFileTableAgreesWithTheOfficialList() throws IOException {
        Path list = Path.of(System.getProperty("sluice.shared"), "data", "parameters.json");
        assumeTrue(Files.exists(list));
        JsonNode official = Vectors.JSON.readTree(list.toFile());
        assertThat(OfficialFile.all()).hasSize(40).allSatisfy(file -> {
            JsonNode entry = official.get(file.name());
            assertThat(entry.get("cid").asText()).isEqualTo(file.cid());
            assertThat(entry.get("digest").asText()).isEqualTo(file.digest());
            assertThat(entry.get("sector_size").asLong())
                    .isEqualTo(file.circuit().size().bytes());
        });
    }
}
