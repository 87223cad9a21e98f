package sluice.app.config;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import sluice.app.cli.Progress;

/** The flags that choose settings. A flag overrides the file, and the file overrides the defaults. */
public class SettingsOptions {
    private final List<Config> flags = new ArrayList<>();

    @Option(
            names = {"-c", "--config"},
            paramLabel = "FILE",
            description = "Settings in the format of application.conf, or a cuzk.toml.")
    private @Nullable Path file;

    @Option(
            names = {"--params", "--dir"},
            paramLabel = "DIR",
            description = "The parameter folder (default: FIL_PROOFS_PARAMETER_CACHE, or else Lotus's usual folder).")
    private @Nullable Path params;

    @Option(names = "--set", paramLabel = "KEY=VALUE", description = "One setting, such as synthesis.threads=8.")
    private List<String> assignments = new ArrayList<>();

    /** Records that a flag stands for the setting with this key. */
    public final void override(String flag, String key, Object value) {
        flags.addFirst(ConfigFactory.parseMap(Map.of(Values.PREFIX + key, value), flag));
    }

    /** Whether the parameter folder was named on the command line. */
    public final boolean namesParams() {
        return params != null;
    }

    /** Reads and checks every setting. */
    public final Settings load(Progress progress) throws IOException {
        List<Config> layers = new ArrayList<>(flags);
        if (params != null) {
            layers.add(ConfigFactory.parseMap(Map.of(Values.PREFIX + "params.dir", params.toString()), "--params"));
        }
        for (String assignment : assignments.reversed()) {
            String whole = assignment.matches("(sluice|pekko)\\..*") ? assignment : Values.PREFIX + assignment;
            layers.add(SettingsSources.hocon(whole, "--set"));
        }
        if (file != null) {
            layers.add(SettingsSources.file(file, progress::say));
        }
        return Settings.of(SettingsSources.merge(layers), Machine.local());
    }
}
