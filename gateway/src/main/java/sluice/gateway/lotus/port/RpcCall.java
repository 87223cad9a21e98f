package sluice.gateway.lotus.port;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.POJONode;
import com.google.common.io.ByteSource;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import sluice.gateway.lotus.rpc.LotusJson;
import sluice.groth16.SluiceException;

/** One JSON-RPC request. A parameter that is a string stays where it is in the body: a C2's has 50 MB. */
public final class RpcCall {
    private static final String PREFIX = "Filecoin.";

    /** A full WindowPoSt partition has 65,000 tokens. The limit bounds what a body can grow to as a tree. */
    private static final JsonFactory JSON = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxTokenCount(200_000)
                    .maxNestingDepth(16)
                    .build())
            .disable(JsonFactory.Feature.CHARSET_DETECTION)
            .build();

    private final List<JsonNode> params = new ArrayList<>();
    private JsonNode id = NullNode.getInstance();
    private String method = "";

    /** Without {@code Filecoin.} before it. */
    public String method() {
        return method;
    }

    public void requireParams(int count) {
        if (params.size() != count) {
            throw RpcRefusal.invalidParams("%s takes %d parameters, not %d".formatted(method, count, params.size()));
        }
    }

    public <T> T param(int index, Class<T> type) {
        return param(index, type, Function.identity());
    }

    /** What a parameter means. A {@link SluiceException} from the function refuses the call. */
    public <T, R> R param(int index, Class<T> type, Function<T, R> meaning) {
        try {
            JsonNode value = params.get(index).isPojo()
                    ? LotusJson.MAPPER.readTree(quotedString(index).read())
                    : params.get(index);
            return meaning.apply(LotusJson.read(value, type, "it"));
        } catch (SluiceException | IOException e) {
            throw RpcRefusal.invalidParams("parameter %d of %s: %s".formatted(index + 1, method, e.getMessage()));
        }
    }

    public <T> List<T> listParam(int index, Class<T[]> type) {
        return param(index, type, items -> {
            if (Arrays.asList(items).contains(null)) {
                throw new SluiceException("it has a null in it");
            }
            return List.of(items);
        });
    }

    /** A string as it was sent, in its quotes. If it is not the last parameter, a comma follows. */
    public ByteSource quotedString(int index) {
        if (params.get(index) instanceof POJONode node && node.getPojo() instanceof ByteSource text) {
            return text;
        }
        throw RpcRefusal.invalidParams("parameter %d of %s must be a string".formatted(index + 1, method));
    }

    JsonNode id() {
        return id;
    }

    /** Reads the id and the method if they come before the parameters, as Go writes them. */
    void readHead(ByteSource head) throws IOException {
        read(head, false);
    }

    void readWhole(ByteSource body) throws IOException {
        read(body, true);
        if (method.isEmpty()) {
            throw RpcRefusal.badRequest(RpcRefusal.INVALID_REQUEST, "the request names no method");
        }
    }

    private void read(ByteSource body, boolean whole) throws IOException {
        try (JsonParser in = JSON.createParser(body.openStream())) {
            if (in.nextToken() != JsonToken.START_OBJECT) {
                throw RpcRefusal.badRequest(RpcRefusal.INVALID_REQUEST, "the request must be one JSON object");
            }
            for (String field = in.nextFieldName(); field != null; field = in.nextFieldName()) {
                if (!whole && field.equals("params")) {
                    return;
                }
                in.nextToken();
                readField(field, in, body);
            }
            if (in.nextToken() != null) {
                throw RpcRefusal.badRequest(RpcRefusal.NOT_JSON, "something follows the request");
            }
        } catch (JsonProcessingException e) {
            String why = e.getOriginalMessage().lines().findFirst().orElse("");
            throw RpcRefusal.badRequest(RpcRefusal.NOT_JSON, "bad JSON: %.200s".formatted(why));
        }
    }

    private void readField(String field, JsonParser in, ByteSource body) throws IOException {
        switch (field) {
            case "id" -> id = LotusJson.MAPPER.readTree(in);
            case "method" -> {
                String name = in.getText();
                if (!name.startsWith(PREFIX) || !(method.isEmpty() || name.equals(PREFIX + method))) {
                    throw RpcRefusal.noSuchMethod(name);
                }
                method = name.substring(PREFIX.length());
            }
            case "params" -> readParams(in, body);
            default -> in.skipChildren();
        }
    }

    private void readParams(JsonParser in, ByteSource body) throws IOException {
        if (in.hasToken(JsonToken.VALUE_NULL)) {
            return;
        } else if (!in.isExpectedStartArrayToken()) {
            throw RpcRefusal.invalidParams("the parameters must be a list");
        }
        in.nextToken();
        while (!in.hasToken(JsonToken.END_ARRAY)) {
            long start = in.currentTokenLocation().getByteOffset();
            JsonNode value = in.hasToken(JsonToken.VALUE_STRING) ? null : LotusJson.MAPPER.readTree(in);
            in.nextToken();
            long end = in.currentTokenLocation().getByteOffset();
            params.add(value == null ? new POJONode(body.slice(start, end - start)) : value);
        }
    }
}
