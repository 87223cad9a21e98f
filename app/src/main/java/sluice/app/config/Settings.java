package sluice.app.config;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import com.typesafe.config.Config;
import com.typesafe.config.ConfigRenderOptions;
import com.typesafe.config.ConfigValueFactory;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.slf4j.LoggerFactory;
import sluice.actors.model.Timing;
import sluice.filecoin.CircuitId;
import sluice.params.ParameterStore;

/**
 * Everything in {@code application.conf}, read and checked.
 *
 * @param config the merged sources, with Pekko's settings among them
 */
public record Settings(
        Config config,
        Machine machine,
        Path cacheDir,
        LogLevel logLevel,
        LogFormat logFormat,
        HttpOptions http,
        Params params,
        ServiceSettings service,
        WorkerSettings workers,
        DeviceSettings devices,
        ClusterSettings cluster,
        Timing timing) {
    public enum LogLevel {
        ERROR,
        WARN,
        INFO,
        DEBUG,
        TRACE;

        /** Makes this the level of Sluice's own loggers. From debug on, Pekko's say what they do too. */
        public void apply() {
            var logs = (LoggerContext) LoggerFactory.getILoggerFactory();
            logs.getLogger("sluice").setLevel(Level.toLevel(name()));
            if (compareTo(DEBUG) >= 0) {
                logs.getLogger("org.apache.pekko").setLevel(Level.INFO);
            }
        }
    }

    public enum LogFormat {
        TEXT,
        JSON
    }

    public record Params(Path dir, boolean allowTest, Set<CircuitId> notNeeded, String gateway) {
        /** A process should make one, and share it. */
        public ParameterStore newStore() {
            return new ParameterStore(dir, allowTest, notNeeded);
        }
    }

    static Settings of(Config config, Machine machine) {
        var values = new Values(config);
        return new Settings(
                config,
                machine,
                values.path("cache-dir"),
                values.choice("log-level", LogLevel.class),
                values.choice("log-format", LogFormat.class),
                HttpOptions.read(values),
                new Params(
                        values.path("params.dir"),
                        values.flag("params.allow-test"),
                        values.list("params.not-needed", CircuitId::matching).stream()
                                .flatMap(List::stream)
                                .collect(Collectors.toSet()),
                        values.parsed("params.gateway", String::strip)),
                ServiceSettings.read(values),
                WorkerSettings.read(values, machine),
                DeviceSettings.read(values, machine),
                ClusterSettings.read(values),
                timing(values));
    }

    /** From what {@link #render} wrote in another process. */
    public static Settings parse(String rendered) {
        return of(SettingsSources.hocon(rendered, "the parent process"), Machine.local());
    }

    /** With one setting changed. The key is as under {@code sluice}. */
    public Settings with(String key, Object value) {
        return of(config.withValue(Values.PREFIX + key, ConfigValueFactory.fromAnyRef(value)), machine);
    }

    /** Where a setting's value came from: a flag, a file and line, or a key of a {@code cuzk.toml}. */
    public String origin(String key) {
        return config.getValue(Values.PREFIX + key).origin().description();
    }

    /** The settings of one card's process, with its entry of {@code gpu.per-device} applied. */
    public Settings forCard(int ordinal) {
        return CardRule.readAll(new Values(config)).stream()
                .filter(rule -> rule.ordinal() == ordinal)
                .findFirst()
                .map(rule -> rule.applyTo(this))
                .orElse(this);
    }

    /** The ordinals that {@code gpu.per-device} names. */
    public List<Integer> cardsWithRules() {
        return CardRule.readAll(new Values(config)).stream()
                .map(CardRule::ordinal)
                .toList();
    }

    /** For a process that runs for long. */
    public void applyLogging() {
        logLevel.apply();
        if (logFormat == LogFormat.JSON) {
            JsonLog.install();
        }
    }

    public Path shapeDir() {
        return cacheDir.resolve("shapes");
    }

    /** A file's worth of text from which {@code --config} gives these settings back. */
    public String render() {
        return config.root().render(ConfigRenderOptions.concise().setJson(false).setFormatted(true));
    }

    private static Timing timing(Values values) {
        long tick = Math.max(1, values.duration("protocol.tick").toMillis());
        long silence = values.duration("protocol.silence").toMillis();
        if (silence < 3 * tick) {
            throw values.invalid("protocol.silence", "it must be at least three ticks");
        }
        return new Timing(tick, silence, values.duration("protocol.stall").toMillis(), Timing.DEFAULT.tombstone());
    }
}
