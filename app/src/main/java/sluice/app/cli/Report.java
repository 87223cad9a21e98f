package sluice.app.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Named values in order, written once and shown either as JSON or as aligned lines. */
public final class Report {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final ObjectNode fields = JSON.createObjectNode();

    /** The name is in snake case. One that ends in {@code bytes} is shown to people as a size. */
    public Report put(String name, Object value) {
        fields.set(name, toNode(value));
        return this;
    }

    private static JsonNode toNode(Object value) {
        return switch (value) {
            case Report report -> report.fields;
            case Double real ->
                JSON.getNodeFactory().numberNode(BigDecimal.valueOf(real).setScale(3, RoundingMode.HALF_EVEN));
            case List<?> list ->
                JSON.createArrayNode().addAll(list.stream().map(Report::toNode).toList());
            default -> JSON.valueToTree(value);
        };
    }

    String toJson() {
        return fields.toPrettyString();
    }

    void printText(PrintWriter out) {
        List<List<String>> rows = new ArrayList<>();
        addRows(fields, "", rows);
        Table.print(out, rows);
    }

    private static void addRows(JsonNode object, String indent, List<List<String>> rows) {
        for (var field : object.properties()) {
            boolean isSize = field.getKey().endsWith("_bytes");
            String label = indent + field.getKey().replaceFirst("_bytes$", "").replace('_', ' ') + ":";
            JsonNode value = field.getValue();
            if (value.isObject()) {
                rows.add(List.of(label));
                addRows(value, indent + "  ", rows);
            } else if (value.isArray()) {
                rows.add(
                        List.of(label, value.valueStream().map(JsonNode::asText).collect(Collectors.joining(" "))));
            } else {
                rows.add(List.of(label, isSize ? Sizes.format(value.asLong()) : value.asText()));
            }
        }
    }
}
