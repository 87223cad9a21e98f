package sluice.filecoin.statement;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigInteger;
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
