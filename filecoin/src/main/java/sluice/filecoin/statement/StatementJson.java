package sluice.filecoin.statement;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigInteger;
import sluice.filecoin.ProofKind;
import sluice.filecoin.RegisteredProof;
import sluice.groth16.SluiceException;
import sluice.groth16.field.Fr;

/** The stored form of a statement. */
final class StatementJson {
    private static final int VERSION = 1;

    private StatementJson() {}

    static ObjectNode write(Statement statement) {
        ObjectNode json = JsonNodeFactory.instance
                .objectNode()
                .put("version", VERSION)
                .put("kind", statement.circuit().kind().id())
                .put("registered_proof", statement.proof().number());
        return switch (statement) {
            case PoRepStatement porep ->
                json.put("miner_id", unsigned(porep.minerId()))
                        .put("sector_number", unsigned(porep.sectorNumber()))
                        .put("comm_r", hex(porep.commR()))
                        .put("comm_d", hex(porep.commD()))
                        .put("ticket", porep.ticket().hex())
                        .put("seed", porep.seed().hex());
            case SnapStatement snap ->
                json.put("comm_r_old", hex(snap.commROld()))
                        .put("comm_r_new", hex(snap.commRNew()))
                        .put("comm_d_new", hex(snap.commDNew()));
            case PostStatement post -> writePost(json, post);
        };
    }

    static Statement read(String text) {
        try {
            return read(new ObjectMapper().readTree(text));
        } catch (JsonProcessingException e) {
            throw new SluiceException("a statement is not JSON: " + e.getOriginalMessage(), e);
        }
    }

    private static Statement read(JsonNode json) {
        if (json.path("version").asInt() != VERSION) {
            throw new SluiceException("a statement has version " + json.path("version") + ", and not " + VERSION);
        }
        ProofKind kind = ProofKind.parse(json.required("kind").asText());
        RegisteredProof proof = RegisteredProof.of(kind, number(json, "registered_proof"));
        return switch (kind) {
            case POREP ->
                new PoRepStatement(
                        proof,
                        number(json, "miner_id"),
                        number(json, "sector_number"),
                        element(json, "comm_r"),
                        element(json, "comm_d"),
                        bytes(json, "ticket"),
                        bytes(json, "seed"));
            case SNAP ->
                new SnapStatement(
                        proof, element(json, "comm_r_old"), element(json, "comm_r_new"), element(json, "comm_d_new"));
            case WINDOW_POST, WINNING_POST ->
                new PostStatement(
                        proof,
                        number(json, "miner_id"),
                        element(json, "randomness"),
                        (int) number(json, "partition_index"),
                        json.required("sectors")
                                .valueStream()
                                .map(sector ->
                                        new PostStatement.Sector(number(sector, "number"), element(sector, "comm_r")))
                                .toList());
        };
    }

    private static long number(JsonNode json, String key) {
        return Long.parseUnsignedLong(json.required(key).asText());
    }

    private static Bytes32 bytes(JsonNode json, String key) {
        return new Bytes32(json.required(key).asText());
    }

    private static Fr element(JsonNode json, String key) {
        return Fr.fromBytes(bytes(json, key).bytes());
    }

    static BigInteger unsigned(long value) {
        return new BigInteger(Long.toUnsignedString(value));
    }

    private static ObjectNode writePost(ObjectNode json, PostStatement post) {
        ArrayNode sectors = json.put("miner_id", unsigned(post.minerId()))
                .put("randomness", hex(post.randomness()))
                .put("partition_index", Integer.toUnsignedLong(post.partitionIndex()))
                .putArray("sectors");
        for (PostStatement.Sector sector : post.sectors()) {
            sectors.addObject().put("number", unsigned(sector.number())).put("comm_r", hex(sector.commR()));
        }
        return json;
    }

    private static String hex(Fr element) {
        return Bytes32.of(element.toBytes()).hex();
    }
}
