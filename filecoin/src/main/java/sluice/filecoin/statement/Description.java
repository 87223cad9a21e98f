package sluice.filecoin.statement;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A statement and the leaves that it challenges, for people and for scripts. */
public final class Description {
    /** One line of leaves: a partition's, or within a PoSt a sector's. */
    private record Leaves(int partition, @Nullable Long sector, List<Long> leaves) {}

    private final Statement statement;

    public Description(Statement statement) {
        this.statement = statement;
    }

    /** The statement's JSON, with {@code circuit}, {@code proof_type}, {@code partitions} and {@code challenges} added. */
    public String toJson() {
        ObjectNode json = facts();
        ArrayNode challenges = json.putArray("challenges");
        for (Leaves line : leaves()) {
            ObjectNode entry = challenges.addObject().put("partition", line.partition());
            if (line.sector() != null) {
                entry.put("sector", StatementJson.unsigned(line.sector()));
            }
            line.leaves().forEach(entry.putArray("leaves")::add);
        }
        return json.toString();
    }

    /** One fact a line, then the challenged leaves. It ends with a line break. */
    public String toText() {
        StringBuilder text = new StringBuilder();
        facts().remove(List.of("version", "kind"))
                .forEachEntry((key, value) ->
                        text.append("%-18s%s\n".formatted(key + ":", value.isArray() ? value.size() : value.asText())));
        text.append("challenged leaves:\n");
        for (Leaves line : leaves()) {
            String sector = line.sector() == null ? "" : ", sector " + Long.toUnsignedString(line.sector());
            String leaves = line.leaves().stream().map(String::valueOf).collect(Collectors.joining(" "));
            text.append("  partition %d%s: %s\n".formatted(line.partition(), sector, leaves));
        }
        return text.toString();
    }

    private ObjectNode facts() {
        ObjectNode stated = StatementJson.write(statement);
        ObjectNode facts = stated.objectNode()
                .put("circuit", statement.circuit().toString())
                .put("partitions", statement.partitions())
                .put("proof_type", statement.proof().name())
                .setAll(stated);
        if (statement instanceof PoRepStatement porep) {
            facts.put("replica_id", Bytes32.of(porep.replicaId().toBytes()).hex());
        }
        return facts;
    }

    private List<Leaves> leaves() {
        int lines = statement instanceof PostStatement post ? post.sectors().size() : statement.partitions();
        return IntStream.range(0, lines).mapToObj(this::leaves).toList();
    }

    private Leaves leaves(int line) {
        return switch (statement) {
            case PoRepStatement porep -> new Leaves(line, null, porep.challenges(line));
            case SnapStatement snap -> new Leaves(line, null, snap.challenges(line));
            case PostStatement post ->
                new Leaves(
                        line / post.circuit().sectors(),
                        post.sectors().get(line).number(),
                        post.challenges(line));
        };
    }
}
