package sluice.gateway.lotus.rpc;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.UncheckedIOException;
import sluice.groth16.SluiceException;

/** JSON as Go writes Lotus's types: a record's field {@code proofType} is {@code ProofType}, and bytes are base64. */
public final class LotusJson {
    /** Fields that a later Lotus adds are ignored. Those that a record names must be there. */
    public static final JsonMapper MAPPER = JsonMapper.builder()
            .propertyNamingStrategy(PropertyNamingStrategies.UPPER_CAMEL_CASE)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES, DeserializationFeature.ACCEPT_FLOAT_AS_INT)
            .enable(
                    DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES,
                    DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES,
                    DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
            .build();

    private LotusJson() {}

    /** Throws a {@link SluiceException} that calls the value {@code what}, if it is not of the type. */
    public static <T> T read(JsonNode value, Class<T> type, String what) {
        try {
            T read = value.isMissingNode() ? null : MAPPER.treeToValue(value, type);
            if (read == null) {
                throw new SluiceException(what + " is missing");
            }
            return read;
        } catch (JsonProcessingException e) {
            throw new SluiceException(what + " is not a well-formed " + type.getSimpleName(), e);
        }
    }

    public static byte[] write(Object value) {
        try {
            return MAPPER.writeValueAsBytes(value);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }
}
