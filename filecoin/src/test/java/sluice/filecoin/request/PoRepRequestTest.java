package sluice.filecoin.request;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static sluice.filecoin.Vectors.JSON;
import static sluice.filecoin.request.Requests.refusal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sluice.filecoin.Vectors;

class PoRepRequestTest {
    private static final String SECOND_CHALLENGE = "/vanilla_proofs/StackedDrg2KiBV1/0/1/";

    private final ProofRequest good = Vectors.request("porep-2k-v1_1");
    private final JsonNode wrapper = Vectors.json("requests/porep-2k-v1_1/c1.json");
    private final ObjectNode inner;

    PoRepRequestTest() throws IOException {
        inner = (ObjectNode) JSON.readTree(wrapper.get("Phase1Out").binaryValue());
    }

    @Test
    void keysMayComeInAnyOrder() {
        for (int seed = 0; seed < 5; seed++) {
            Random random = new Random(seed);
            assertSameAsClean(shuffled(wrap(shuffled(inner, random).toString()), random)
                    .toString()
                    .getBytes(UTF_8));
        }
    }

    @Test
    void savedFormsReadAsTheCleanOne() {
        String base64 = wrapper.get("Phase1Out").asText();
        String clean = wrapper.toString();
        assertSameAsClean(("\ufeff" + wrapper.toPrettyString().replace("\n", "\r\n") + "\r\n").getBytes(UTF_8));
        assertSameAsClean(clean.getBytes(UTF_16));
        assertSameAsClean(("// sector 1\n" + clean.replace(":1,", ":\"1\",").replace("}", ",}")).getBytes(UTF_8));
        assertSameAsClean(
                clean.replace(base64, base64.replaceAll(".{76}", "$0\\\\n")).getBytes(UTF_8));
        assertSameAsClean(clean.replace(base64, base64.replace("M", "\\u004d").replace("=", ""))
                .getBytes(UTF_8));
        assertSameAsClean(
                wrap(inner.toPrettyString()).put("Comment", "ünï").toString().getBytes(UTF_8));
    }

    @Test
    void theNameInThePayloadDecidesTheType() {
        assertThat(CheckedRequest.check(Requests.withNumbers(good, 0, 1000, 1, 0))
                        .statement()
                        .proof()
                        .number())
                .isEqualTo(5);
    }

    @Test
    void theCircuitIsKnownFromTheStartOfThePayload() {
        assertThat(withFile(Arrays.copyOf(wrapper.toString().getBytes(UTF_8), 40_000))
                        .circuit())
                .hasToString("porep-2k");
    }

    @Test
    void refusesNonInteractivePoRepByName() {
        inner.put("registered_proof", "StackedDrg2KiBV1_2_Feat_NonInteractivePoRep");
        assertThat(refusal(edited())).startsWith("non-interactive PoRep (StackedDrg2KiBV1_2_Feat_NonInteractivePoRep)");
        assertThatThrownBy(edited()::circuit).hasMessageStartingWith("non-interactive PoRep");
    }

    @Test
    void namesTheWrongMinerOrSector() {
        assertThat(refusal(Requests.withNumbers(good, 5, 1001, 1, 0)))
                .contains("miner 1001, sector 1", "check the miner id");
        assertThat(refusal(Requests.withNumbers(good, 5, 1000, 2, 0)))
                .contains("miner 1000, sector 2", "SectorNum is 1");
    }

    @Test
    void namesTheTypeThatTheSectorWasSealedAs() {
        inner.put("registered_proof", "StackedDrg2KiBV1_1_Feat_SyntheticPoRep");
        assertThat(refusal(edited())).startsWith("wrong proof type: the sector was sealed as StackedDrg2KiBV1_1 (5)");
    }

    @Test
    void anotherSeedIsNotCalledABadProof() {
        flip((ArrayNode) inner.get("seed"), 0, 0);
        assertThat(refusal(edited())).startsWith("wrong seed");
    }

    @Test
    void aFileCutAnywhereIsCalledTruncated() {
        byte[] whole = wrapper.toString().getBytes(UTF_8);
        for (int cut = 1; cut < 60; cut++) {
            for (int length : new int[] {cut, cut * (whole.length / 61), whole.length - cut}) {
                assertThat(refusal(withFile(Arrays.copyOf(whole, length)))).isEqualTo("the C1 file is truncated");
            }
        }
        assertThat(refusal(withFile(
                        wrap(inner.toString().substring(0, 5000)).toString().getBytes(UTF_8))))
                .isEqualTo("the C1 file's Phase1Out is truncated");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                              | the C1 file is empty
            <html>                          | the C1 file is not valid JSON at line 1, column 1
            ["AAAA"]                        | expected an object
            {"SectorNum":1}                 | the key Phase1Out is missing
            {"Phase1Out":7}                 | expected a base64 string
            {"Phase1Out":"e3*="}            | the C1 file holds bad base64
            {"SectorNum":1,"Phase1Out":"e30="} | Phase1Out: the key registered_proof is missing
            """)
    void namesForeignInput(String file, String message) {
        assertThat(refusal(withFile(file.getBytes(UTF_8)))).contains(message);
    }

    @Test
    void namesAMissingFileTheWrongPayloadAndASecondDocument() {
        assertThat(refusal(Requests.withPayload(good, Payload.c1(Path.of("absent.json")))))
                .endsWith("no such file: absent.json");
        assertThat(refusal(Requests.withEntries(good, List.of()))).contains("needs a commit-phase-1 output");
        assertThat(refusal(withFile((wrapper + "\n" + wrapper).getBytes(UTF_8))))
                .isEqualTo("the C1 file goes on after its end");
    }

    @Test
    void anEndlessFileIsRefused() {
        InputStream spaces = new InputStream() {
            @Override
            public int read() {
                return ' ';
            }

            @Override
            public int read(byte[] bytes, int offset, int length) {
                Arrays.fill(bytes, offset, offset + length, (byte) ' ');
                return length;
            }
        };
        Payload endless =
                new Payload.C1(() -> new SequenceInputStream(new ByteArrayInputStream(new byte[] {'{'}), spaces));
        assertThat(refusal(Requests.withPayload(good, endless))).startsWith("the C1 file is too large");
    }

    @Test
    void namesThePlaceOfANonCanonicalElement() {
        String place = SECOND_CHALLENGE + "comm_r_last_proof/data/Single/leaf";
        ((ArrayNode) inner.at(place)).set(31, 255);
        assertThat(refusal(edited())).endsWith(place + ": not a canonical field element");
    }

    @Test
    void refusesWrongLengthsAndAZeroSeed() {
        inner.set("seed", JSON.valueToTree(new int[32]));
        assertThat(refusal(edited())).contains("seed is all zeros");
        ((ArrayNode) inner.at(SECOND_CHALLENGE + "replica_column_proofs/drg_parents")).remove(0);
        assertThat(refusal(edited())).endsWith("drg_parents: expected 6 items, found 5");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            comm_d_proofs/data/Single/leaf                         | the tree D proof does not lead to comm_d
            comm_r_last_proof/data/Single/path/path/1/hashes/6     | the tree R proof does not lead to comm_r_last
            replica_column_proofs/c_x/column/rows/1                | the node's column does not hash to its leaf in tree C
            replica_column_proofs/exp_parents/7/inclusion_proof/data/Single/root | the column of expander parent 7 does not lead to comm_c
            labeling_proofs/1/parents/36                           | the labeling proof of layer 2 disagrees with the columns
            encoding_proof/parents/0                               | the encoding proof disagrees with the last layer's labeling proof
            """)
    void namesThePartitionTheChallengeAndWhatFailed(String place, String message) {
        flip((ArrayNode) inner.at(SECOND_CHALLENGE + place), 0, 0);
        assertThat(refusal(edited())).isEqualTo("bad vanilla proof in partition 0, challenge 1: " + message);
    }

    @Test
    void noFlippedBitInAnyHashGoesUnnoticed() {
        List<ArrayNode> hashes = new ArrayList<>();
        collectHashes(inner, hashes);
        Random random = new Random(1);
        for (int trial = 0; trial < 80; trial++) {
            ArrayNode hash = hashes.get(random.nextInt(hashes.size()));
            int index = random.nextInt(32);
            int bit = random.nextInt(8);
            flip(hash, index, bit);
            assertThat(refusal(edited())).containsAnyOf("bad vanilla proof", "canonical", "replica_id", "wrong seed");
            flip(hash, index, bit);
        }
    }

    private void assertSameAsClean(byte[] file) {
        assertThat(withFile(file).circuit()).isEqualTo(good.circuit());
        assertThat(CheckedRequest.check(withFile(file)).input(0))
                .isEqualTo(CheckedRequest.check(good).input(0));
    }

    private ProofRequest edited() {
        return withFile(wrap(inner.toString()).toString().getBytes(UTF_8));
    }

    private ProofRequest withFile(byte[] file) {
        return Requests.withPayload(good, Payload.c1(file));
    }

    private ObjectNode wrap(String document) {
        return wrapper.<ObjectNode>deepCopy()
                .put("Phase1Out", Base64.getEncoder().encodeToString(document.getBytes(UTF_8)));
    }

    private static void flip(ArrayNode bytes, int index, int bit) {
        bytes.set(index, bytes.get(index).asInt() ^ (1 << bit));
    }

    private static void collectHashes(JsonNode node, List<ArrayNode> hashes) {
        if (node instanceof ArrayNode array && array.path(0).isInt()) {
            hashes.add(array);
        }
        node.forEach(child -> collectHashes(child, hashes));
    }

    private static JsonNode shuffled(JsonNode node, Random random) {
        if (node.isArray()) {
            return JSON.createArrayNode()
                    .addAll(node.valueStream()
                            .map(item -> shuffled(item, random))
                            .toList());
        }
        List<Map.Entry<String, JsonNode>> fields = new ArrayList<>(node.properties());
        Collections.shuffle(fields, random);
        ObjectNode copy = JSON.createObjectNode();
        fields.forEach(field -> copy.set(field.getKey(), shuffled(field.getValue(), random)));
        return node.isObject() ? copy : node;
    }
}
