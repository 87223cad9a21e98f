package sluice.app.config;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import sluice.app.cli.Sizes;
import sluice.groth16.SluiceException;

/** Typed access to the settings under {@code sluice}. Every error names the key and where its value came from. */
public final class Values {
    static final String PREFIX = "sluice.";

    private final Config config;

    Values(Config config) {
        this.config = config;
    }

    public <T> T parsed(String key, Function<String, T> parser) {
        return read(key, "a single value", () -> parser.apply(config.getString(PREFIX + key)));
    }

    public <T> List<T> list(String key, Function<String, T> parser) {
        return read(
                key,
                "a list in square brackets",
                () -> config.getStringList(PREFIX + key).stream().map(parser).toList());
    }

    /**
     * The entries of a list of objects. Each has its fields under the list's own key.
     *
     * @param fields every field that an entry may have, with its default, in HOCON
     */
    List<Values> objects(String key, String fields) {
        Config defaults = ConfigFactory.parseString(fields);
        List<? extends Config> entries =
                read(key, "a list of objects in braces", () -> config.getConfigList(PREFIX + key));
        for (Config entry : entries) {
            for (String field : entry.root().keySet()) {
                if (!defaults.root().containsKey(field)) {
                    throw Spelling.unknown(
                            field, entry.origin().description(), defaults.root().keySet());
                }
            }
        }
        return entries.stream()
                .map(entry -> new Values(entry.withFallback(defaults).atPath(PREFIX + key)))
                .toList();
    }

    public boolean flag(String key) {
        return read(key, "true or false", () -> config.getBoolean(PREFIX + key));
    }

    public long size(String key) {
        return parsed(key, Sizes::parse);
    }

    /** A size under 1 MiB is refused, since it is surely a number whose unit was forgotten. */
    public long budget(String key) {
        long bytes = size(key);
        if (bytes < 1 << 20) {
            throw invalid(key, "it is only " + bytes + " bytes: write a unit, such as GiB");
        }
        return bytes;
    }

    /** A unit is required: the library would read a bare number as milliseconds, and cuzk reads it as seconds. */
    public Duration duration(String key) {
        String expected = "a time such as 30s, 10m or 24h";
        Duration duration = read(key, expected, () -> config.getDuration(PREFIX + key));
        if (!duration.isPositive() || parsed(key, text -> text.matches("[\\d.\\s]+"))) {
            throw invalid(key, "it must be " + expected);
        }
        return duration;
    }

    public int count(String key) {
        return parsed(key, text -> wholeNumber(text, 1));
    }

    public Path path(String key) {
        return optionalPath(key).orElseThrow(() -> invalid(key, "it must not be empty"));
    }

    /** Empty for an empty string. A leading {@code ~} is the home folder, as in a shell. */
    public Optional<Path> optionalPath(String key) {
        return parsed(
                key,
                text -> Optional.of(text.strip())
                        .filter(path -> !path.isEmpty())
                        .map(path -> path.startsWith("~/") ? home() + path.substring(1) : path)
                        .map(Path::of));
    }

    public <E extends Enum<E>> E choice(String key, Class<E> type) {
        List<String> names = Arrays.stream(type.getEnumConstants())
                .map(constant -> constant.name().toLowerCase(Locale.ROOT))
                .toList();
        int index = names.indexOf(parsed(key, text -> text.strip().toLowerCase(Locale.ROOT)));
        if (index < 0) {
            throw invalid(key, "it must be one of " + String.join(", ", names));
        }
        return type.getEnumConstants()[index];
    }

    /** Empty if the value is the word, and otherwise what the getter reads. */
    public <T> Optional<T> unless(String word, String key, Function<String, T> getter) {
        return parsed(key, text -> text.strip().equalsIgnoreCase(word))
                ? Optional.empty()
                : Optional.of(getter.apply(key));
    }

    public SluiceException invalid(String key, String reason) {
        String origin = config.getValue(PREFIX + key).origin().description();
        return new SluiceException("bad " + PREFIX + key + " (" + origin + "): " + reason);
    }

    static int wholeNumber(String text, int least) {
        if (!text.strip().matches("\\d{1,6}") || Integer.parseInt(text.strip()) < least) {
            throw new SluiceException("'" + text + "' is not a whole number from " + least + " to 999999");
        }
        return Integer.parseInt(text.strip());
    }

    private static String home() {
        return System.getenv().getOrDefault("HOME", System.getProperty("user.home"));
    }

    private <T> T read(String key, String expected, Supplier<T> getter) {
        try {
            return getter.get();
        } catch (ConfigException.Missing e) {
            throw new SluiceException(PREFIX + key + " has no value: it must be " + expected, e);
        } catch (ConfigException e) {
            throw invalid(key, "it must be " + expected);
        } catch (SluiceException | InvalidPathException e) {
            throw invalid(key, String.valueOf(e.getMessage()));
        }
    }
}
