package sluice.telemetry.view;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.cfg.EnumFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializerBase;
import java.util.Locale;
import sluice.filecoin.ProofKind;

/** How the API writes and reads: names in snake case, constants in lower case, and kinds as in circuit ids. */
public final class ApiJson {
    public static final ObjectMapper MAPPER = JsonMapper.builder()
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .enable(EnumFeature.WRITE_ENUMS_TO_LOWERCASE)
            .addModule(new SimpleModule().addSerializer(ProofKind.class, new ToStringSerializerBase(ProofKind.class) {
                @Override
                public String valueToString(Object kind) {
                    return ((ProofKind) kind).id();
                }
            }))
            .build();

    private ApiJson() {}

    public static String word(Enum<?> constant) {
        return constant instanceof ProofKind kind ? kind.id() : constant.name().toLowerCase(Locale.ROOT);
    }
}
