package sluice.simulator;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import sluice.groth16.SluiceException;

/**
 * The report of {@code sluice qualify}, from which {@code simulate} sizes a fleet. It is made to be shared, so it has no
 * place for a message: its only texts are the release, the hardware's models, and fixed words.
 */
public record Qualification(String format, int version, String release, long sectorBytes, Box box, List<Kind> kinds) {
    private static final String FORMAT = "sluice-qualification";
    private static final int VERSION = 1;

    private static final ObjectMapper JSON = JsonMapper.builder()
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .defaultSetterInfo(JsonSetter.Value.construct(Nulls.FAIL, Nulls.FAIL))
            .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .build();

    /**
     * The machine, and those of its settings that a simulation needs.
     *
     * @param cards empty if the CPU proved
     * @param shared whether another program was using a card
     */
    public record Box(
            String cpu,
            int cores,
            long memoryBytes,
            List<Card> cards,
            boolean shared,
            int synthesisThreads,
            int sealingSlots) {
        public Box {
            requirePositive("cores, memory and settings", cores, (double) memoryBytes, synthesisThreads, sealingSlots);
        }

        /** The CPU counts as one. */
        public int devices() {
            return Math.max(1, cards.size());
        }

        /** As people would name them. */
        public String deviceModels() {
            return cards.isEmpty()
                    ? "the CPU (" + cpu + ")"
                    : cards.stream().map(Card::model).distinct().collect(Collectors.joining(" and "));
        }
    }

    /** Its limit is the most that the settings let Sluice take, or 0 for all that is free. */
    public record Card(String model, long memoryBytes, long limitBytes) {}

    /**
     * How one kind of proof fared.
     *
     * @param kind as in a circuit's id
     * @param parameters {@code official}, {@code test}, {@code missing}, {@code wrong}, or {@code unchecked} if unreadable
     * @param figures null unless every request was proved
     */
    public record Kind(
            String kind,
            String parameters,
            @JsonSetter(nulls = Nulls.SET) @Nullable Figures figures) {}

    /**
     * Times run from a request's first byte to its verified proof, and are those of the whole box.
     *
     * @param sectors in one proof
     * @param count the proofs of the sustained run
     * @param synthesisSeconds the mean for one partition in that run, as is {@code deviceSeconds}
     * @param peakCardBytes on the fullest card; null where there is no meter, as is {@code joulesPerProof}
     */
    public record Figures(
            boolean hasPreparedFile,
            int partitions,
            int sectors,
            double loadSeconds,
            double firstSeconds,
            double aloneSeconds,
            int count,
            double sustainedSeconds,
            double synthesisSeconds,
            double deviceSeconds,
            long peakHostBytes,
            @JsonSetter(nulls = Nulls.SET) @Nullable Long peakCardBytes,
            @JsonSetter(nulls = Nulls.SET) @Nullable Double joulesPerProof) {
        public Figures {
            requirePositive("counts", partitions, sectors, count);
            requirePositive("times of whole proofs", aloneSeconds, sustainedSeconds);
            if (loadSeconds < 0 || synthesisSeconds < 0 || deviceSeconds < 0 || peakHostBytes < 0) {
                throw new SluiceException("no time or size can be negative");
            }
        }

        @JsonProperty
        public long sectorsPerDay() {
            return Math.round(sectors * Capacity.DAY / 1e3 / sustainedSeconds);
        }
    }

    public Qualification {
        requirePositive("sector_bytes", (double) sectorBytes);
    }

    public static Qualification of(String release, long sectorBytes, Box box, List<Kind> kinds) {
        return new Qualification(FORMAT, VERSION, release, sectorBytes, box, kinds);
    }

    /** Fields that it does not know are skipped, so adding one needs no new version. */
    public static Qualification read(Path file) throws IOException {
        JsonNode root = parse(file);
        if (!root.path("format").asText().equals(FORMAT)
                || !root.path("version").isInt()) {
            throw notAReport(file);
        }
        if (root.path("version").asInt() != VERSION) {
            throw new SluiceException(
                    "%s is a report of version %s, and this Sluice reads version %d: use the release that wrote it"
                            .formatted(file, root.path("version"), VERSION));
        }
        try {
            return JSON.treeToValue(root, Qualification.class);
        } catch (JsonMappingException e) {
            String field = e.getPath().stream()
                    .map(step -> Objects.toString(step.getFieldName(), Integer.toString(step.getIndex())))
                    .collect(Collectors.joining("/"));
            String why = e.getCause() instanceof SluiceException bad ? bad.getMessage() : "it is missing or malformed";
            throw new SluiceException("%s is damaged at /%s: %s".formatted(file, field, why), e);
        }
    }

    public String toJson() {
        return JSON.valueToTree(this).toPrettyString();
    }

    /** Those that were proved. */
    List<Kind> proved() {
        return kinds.stream().filter(kind -> kind.figures() != null).toList();
    }

    @Nullable
    Figures figuresOf(String name) {
        return proved().stream()
                .filter(kind -> kind.kind().equals(name))
                .findFirst()
                .map(Kind::figures)
                .orElse(null);
    }

    private static JsonNode parse(Path file) throws IOException {
        if (Files.isDirectory(file)) {
            throw notAReport(file);
        }
        try (InputStream in = Files.newInputStream(file)) {
            return JSON.readTree(in);
        } catch (JsonProcessingException | CharConversionException _) {
            throw notAReport(file);
        }
    }

    private static SluiceException notAReport(Path file) {
        return new SluiceException(file + " is not a whole report of 'sluice qualify'");
    }

    private static void requirePositive(String what, double... values) {
        for (double value : values) {
            if (value <= 0 || !Double.isFinite(value)) {
                throw new SluiceException("its " + what + " must be above 0");
            }
        }
    }
}
