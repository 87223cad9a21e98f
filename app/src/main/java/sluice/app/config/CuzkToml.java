package sluice.app.config;

import static java.util.Map.entry;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.toml.TomlMapper;
import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import sluice.groth16.SluiceException;

/** Turns a {@code cuzk.toml} into Sluice's settings, and says what became of each key. */
final class CuzkToml {
    private sealed interface Meaning {}

    private record Becomes(String key, Function<JsonNode, Object> value) implements Meaning {
        Becomes(String key) {
            this(key, CuzkToml::plain);
        }
    }

    private record Nothing(String reason) implements Meaning {}

    private static final Meaning ONE_BUDGET = new Nothing("memory.budget covers all host memory");
    private static final Meaning NO_BATCHES = new Nothing("partitions of all jobs flow through one pipeline");
    private static final Meaning PACED = new Nothing("credits pace synthesis to the device; see gpu.sealing-slots");
    private static final Meaning RESIDENCY = new Nothing("the scheduler decides when parameters are switched");

    private static final Map<String, Meaning> KEYS = Map.ofEntries(
            entry("daemon.listen", new Becomes("grpc.listen")),
            entry("daemon.status_listen", new Becomes("http.listen", CuzkToml::emptyAsOff)),
            entry("srs.param_cache", new Becomes("params.dir")),
            entry("srs.preload", new Becomes("gpu.preload")),
            entry("memory.total_budget", new Becomes("memory.budget")),
            entry("memory.safety_margin", new Becomes("memory.margin")),
            entry("memory.eviction_min_idle", RESIDENCY),
            entry("memory.pinned_budget", ONE_BUDGET),
            entry("memory.working_memory_budget", ONE_BUDGET),
            entry("gpus.devices", new Becomes("gpu.devices")),
            entry("gpus.gpu_threads", new Nothing("the device computes every sum, with no pool of threads beside it")),
            entry("gpus.gpu_workers_per_device", new Nothing("one worker keeps a device busy")),
            entry("scheduler.max_batch_size", NO_BATCHES),
            entry("scheduler.max_batch_wait_ms", NO_BATCHES),
            entry("scheduler.sort_by_type", RESIDENCY),
            entry("synthesis.threads", new Becomes("synthesis.threads", CuzkToml::zeroAsAuto)),
            entry("synthesis.partition_workers", PACED),
            entry("pipeline.enabled", new Nothing("the pipeline is always on, for every sector size")),
            entry("pipeline.synthesis_concurrency", new Nothing("requests are checked on jobs.check-threads threads")),
            entry("pipeline.max_parallel_synthesis", PACED),
            entry("pipeline.max_gpu_queue_depth", PACED),
            entry("pipeline.synthesis_lookahead", PACED),
            entry("pipeline.slot_size", PACED),
            entry("logging.level", new Becomes("log-level")),
            entry("logging.format", new Becomes("log-format", CuzkToml::jsonOrText)));

    /** Where these are left out, Curio and the parameter files are still where cuzk's defaults put them. */
    private static final Map<String, String> CUZK_DEFAULTS =
            Map.of("daemon.listen", "unix:///run/curio/cuzk.sock", "srs.param_cache", "/data/zk/params");

    private CuzkToml() {}

    static Config translate(String text, String file, Consumer<String> notes) {
        Map<String, JsonNode> given = new LinkedHashMap<>();
        flatten("", parse(text, file), given);
        for (String key : given.keySet()) {
            if (!KEYS.containsKey(key)) {
                throw Spelling.unknown(key, file, KEYS.keySet());
            }
        }
        notes.accept("reading " + file + " as cuzk's configuration:");
        Config settings = ConfigFactory.empty();
        for (var entry : given.entrySet()) {
            switch (KEYS.get(entry.getKey())) {
                case Becomes(var key, var value) ->
                    settings = settings.withFallback(
                            setting(key, value.apply(entry.getValue()), entry.getKey(), file, notes));
                case Nothing(var reason) -> notes.accept("  " + entry.getKey() + " means nothing here: " + reason);
                case null -> throw new IllegalStateException(entry.getKey());
            }
        }
        for (String left : CUZK_DEFAULTS.keySet().stream().sorted().toList()) {
            if (!given.containsKey(left) && KEYS.get(left) instanceof Becomes becomes) {
                Object value = CUZK_DEFAULTS.getOrDefault(left, "");
                settings = settings.withFallback(setting(becomes.key(), value, "cuzk's default " + left, file, notes));
            }
        }
        return settings;
    }

    private static Config setting(String key, Object value, String source, String file, Consumer<String> notes) {
        notes.accept("  " + source + " became " + Values.PREFIX + key + " = " + value);
        return ConfigFactory.parseMap(Map.of(Values.PREFIX + key, value), source + " in " + file);
    }

    private static JsonNode parse(String text, String file) {
        try {
            return new TomlMapper().readTree(text);
        } catch (JsonProcessingException e) {
            String line =
                    e.getLocation() == null ? "" : " at line " + e.getLocation().getLineNr();
            throw new SluiceException(file + " is not valid TOML" + line + ": " + e.getOriginalMessage(), e);
        }
    }

    private static void flatten(String prefix, JsonNode table, Map<String, JsonNode> leaves) {
        for (var field : table.properties()) {
            if (field.getValue().isObject()) {
                flatten(prefix + field.getKey() + ".", field.getValue(), leaves);
            } else {
                leaves.put(prefix + field.getKey(), field.getValue());
            }
        }
    }

    private static Object plain(JsonNode value) {
        return value.isArray() ? value.valueStream().map(JsonNode::asText).toList() : value.asText();
    }

    private static Object emptyAsOff(JsonNode value) {
        return value.asText().isEmpty() ? "off" : plain(value);
    }

    private static Object jsonOrText(JsonNode value) {
        return value.asText().equalsIgnoreCase("json") ? "json" : "text";
    }

    private static Object zeroAsAuto(JsonNode value) {
        return value.asText().equals("0") ? "auto" : plain(value);
    }
}
