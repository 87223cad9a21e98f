package sluice.filecoin.statement;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import sluice.filecoin.Vectors;
import sluice.filecoin.hash.Sha254;
import sluice.groth16.field.Fr;

class StatementTest {
    static Stream<Named<JsonNode>> officialStatements() {
        return Vectors.json("statements.json")
                .valueStream()
                .map(vector -> Named.of(
                        vector.at("/statement/kind") + " " + vector.at("/statement/registered_proof"), vector));
    }

    @ParameterizedTest
    @MethodSource("officialStatements")
    void publicInputsEqualTheOfficialOnes(JsonNode vector) throws IOException {
        Statement statement = Statement.fromJson(vector.get("statement").toString());
        List<Fr> leading = Vectors.elements(vector.get("leading_inputs"));
        byte[][] all = IntStream.range(0, statement.partitions())
                .mapToObj(statement::publicInputs)
                .flatMap(List::stream)
                .map(Fr::toBytes)
                .toArray(byte[][]::new);

        assertThat(statement.partitions()).isEqualTo(vector.get("partitions").asInt());
        assertThat(statement.publicInputs(0).subList(0, leading.size())).isEqualTo(leading);
        assertThat(HexFormat.of().formatHex(Sha254.sha256(all)))
                .isEqualTo(vector.get("sha256").asText());
        assertThat(Vectors.JSON.readTree(statement.toJson())).isEqualTo(vector.get("statement"));
    }

    @Test
    void theDescriptionListsTheLeavesThatThePublicInputsHold() throws IOException {
        String folder = "requests/wpost-2k-v1-multi/";
        Description description = new Description(
                Statement.fromJson(Vectors.json(folder + "statement.json").toString()));
        JsonNode third = Vectors.JSON.readTree(description.toJson()).at("/challenges/2");
        List<Fr> official = Vectors.elements(
                        Vectors.json(folder + "public-inputs.json").get(1))
                .subList(1, 11);

        assertThat(third.get("partition").asInt()).isEqualTo(1);
        assertThat(third.get("leaves").valueStream().map(leaf -> Fr.of(leaf.asLong())))
                .isEqualTo(official);
        assertThat(description.toText())
                .contains("circuit:          wpost-2k\n", "sectors:          5\n")
                .contains("  partition 1, sector " + third.get("sector") + ": " + third.at("/leaves/0") + " ");
    }
}
