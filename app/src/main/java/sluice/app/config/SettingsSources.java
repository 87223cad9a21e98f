package sluice.app.config;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigParseOptions;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import sluice.groth16.SluiceException;

/** Reads each source of settings, and lays them over the defaults in {@code application.conf}. */
final class SettingsSources {
    private static final long LARGEST_FILE = 1 << 20;

    private SettingsSources() {}

    /** @param notes is told what each key of a {@code cuzk.toml} became */
    static Config file(Path file, Consumer<String> notes) throws IOException {
        String text = read(file);
        if (text.isBlank()) {
            notes.accept("warning: " + file + " is empty, so the defaults apply");
        }
        if (String.valueOf(file.getFileName()).toLowerCase(Locale.ROOT).contains(".toml")) {
            return CuzkToml.translate(text, file.toString(), notes);
        }
        if (text.lines().anyMatch(line -> line.matches("\\[[a-z]+]\\s*"))) {
            throw new SluiceException(file + " has TOML sections: to be read as cuzk's, its name must end in .toml");
        }
        return hocon(text, file.toString());
    }

    static Config hocon(String text, String origin) {
        try {
            return ConfigFactory.parseString(text, ConfigParseOptions.defaults().setOriginDescription(origin));
        } catch (ConfigException e) {
            throw unreadable(e);
        }
    }

    /** @param layers the strongest first. Each may set Sluice's own keys, and anything under {@code pekko} */
    static Config merge(List<Config> layers) {
        Config defaults = ConfigFactory.parseResources("application.conf");
        Set<String> known =
                defaults.resolve().entrySet().stream().map(Map.Entry::getKey).collect(Collectors.toSet());
        Config merged = layers.stream().reduce(ConfigFactory.empty(), Config::withFallback);
        try {
            merged = merged.withFallback(defaults).resolve();
        } catch (ConfigException e) {
            throw unreadable(e);
        }
        for (var entry : merged.withoutPath("pekko").entrySet()) {
            if (!known.contains(entry.getKey())) {
                throw Spelling.unknown(entry.getKey(), entry.getValue().origin().description(), known);
            }
        }
        return merged;
    }

    private static String read(Path file) throws IOException {
        if (Files.isDirectory(file) || Files.size(file) > LARGEST_FILE) {
            throw new SluiceException(file + " is not a configuration file: it is a folder, or larger than 1 MiB");
        }
        try {
            String text = Files.readString(file).replaceFirst("^\uFEFF", "");
            // To HOCON a lone CR ends no line, so a first comment would swallow the whole file.
            return text.lines().map(SettingsSources::withPlainSpaces).collect(Collectors.joining("\n"));
        } catch (CharacterCodingException e) {
            throw new SluiceException(file + " is not UTF-8 text", e);
        }
    }

    /** Text copied from a web page has no-break spaces. Those from the first quote on may be part of a value. */
    private static String withPlainSpaces(String line) {
        String bare = line.split("[\"']", 2)[0];
        return bare.replace('\u00A0', ' ') + line.substring(bare.length());
    }

    private static SluiceException unreadable(ConfigException cause) {
        return new SluiceException(String.valueOf(cause.getMessage()).replaceAll("\\R", " "), cause);
    }
}
