package sluice.filecoin.statement;

import com.fasterxml.jackson.databind.JsonNode;
import sluice.filecoin.ProofKind;
import sluice.filecoin.RegisteredProof;
import sluice.groth16.field.Fr;

/** Reads the statements among the official vectors. The product only writes this form. */
final class Statements {
    private Statements() {}

    static Statement read(JsonNode json) {
        ProofKind kind = ProofKind.parse(json.get("kind").asText());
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
                        json.get("sectors")
                                .valueStream()
                                .map(sector ->
                                        new PostStatement.Sector(number(sector, "number"), element(sector, "comm_r")))
                                .toList());
        };
    }

    private static long number(JsonNode json, String key) {
        return Long.parseUnsignedLong(json.get(key).asText());
    }

    private static Bytes32 bytes(JsonNode json, String key) {
        return new Bytes32(json.get(key).asText());
    }

    private static Fr element(JsonNode json, String key) {
        return Fr.fromBytes(bytes(json, key).bytes());
    }
}
