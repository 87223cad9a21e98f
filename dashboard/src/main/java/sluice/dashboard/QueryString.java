package sluice.dashboard;

import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import sluice.groth16.SluiceException;
import sluice.telemetry.view.ApiJson;

/** A request's query. An empty value is the same as none. */
final class QueryString {
    private static final int LONGEST = 1_000;

    private final Map<String, String> values = new HashMap<>();

    /** @param known a misspelt filter would otherwise look like one that matches everything */
    QueryString(@Nullable String query, List<String> known) {
        for (String pair : Objects.requireNonNullElse(query, "").split("&", -1)) {
            String[] sides = pair.split("=", 2);
            if (pair.length() > 3 * LONGEST) {
                throw new HttpException(400, "a parameter may have at most " + LONGEST + " characters");
            } else if (!pair.isEmpty() && !known.contains(sides[0])) {
                throw new HttpException(400, "unknown parameter '" + sides[0] + "'; this route takes " + known);
            } else if (sides.length == 2) {
                values.put(
                        sides[0],
                        URLDecoder.decode(sides[1], StandardCharsets.UTF_8).strip());
            }
        }
    }

    Optional<String> text(String name) {
        return Optional.ofNullable(values.get(name)).filter(value -> !value.isEmpty());
    }

    String required(String name) {
        return text(name).orElseThrow(() -> new HttpException(400, name + " is required"));
    }

    /** What to search for, in lower case. */
    String search() {
        return text("q").orElse("").toLowerCase(Locale.ROOT);
    }

    <E extends Enum<E>> Optional<E> constant(String name, Class<E> type) {
        return text(name).map(value -> constant(type, name, value));
    }

    <T> Optional<T> parsed(String name, Function<String, T> parser, String expected) {
        try {
            return text(name).map(parser);
        } catch (NumberFormatException | SluiceException _) {
            throw new HttpException(400, name + " must be " + expected);
        }
    }

    int number(String name, int usual, int least, int most) {
        String expected = "a whole number from " + least + " to " + most;
        int value = parsed(name, Integer::valueOf, expected).orElse(usual);
        if (value < least || value > most) {
            throw new HttpException(400, name + " must be " + expected);
        }
        return value;
    }

    static <E extends Enum<E>> E constant(Class<E> type, String name, String text) {
        List<E> all = List.of(type.getEnumConstants());
        return all.stream()
                .filter(constant -> ApiJson.word(constant).equalsIgnoreCase(text))
                .findFirst()
                .orElseThrow(() -> new HttpException(
                        400,
                        name + " must be one of "
                                + all.stream().map(ApiJson::word).collect(Collectors.joining(", "))));
    }
}
