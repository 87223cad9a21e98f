package sluice.app.qualify;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigRenderOptions;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import sluice.app.config.Settings;
import sluice.filecoin.CircuitId;
import sluice.gateway.cuzk.Endpoint;

/**
 * The settings of a {@link PrivateService}. It takes from the operator's only those that are named here, so that a file
 * written for the real service cannot make it join a cluster, call a miner, take a port or touch that service's jobs.
 */
final class PrivateSettings {
    private static final List<String> TAKEN = List.of(
            "cache-dir",
            "params.dir",
            "params.allow-test",
            "memory",
            "synthesis",
            "gpu",
            "protocol",
            "grpc.intake",
            "jobs.disk-reserve",
            "jobs.check-threads",
            "jobs.finalizer-threads",
            "jobs.sealing-credits",
            "cluster.cpu-processes",
            "cluster.winning-hedge");

    private PrivateSettings() {}

    /** Every device serves just these circuits, and loads one only when it is told to. */
    static String render(Settings given, List<CircuitId> circuits, Endpoint endpoint, Path dataDir) {
        Config own = ConfigFactory.parseMap(Map.of(
                "data-dir", dataDir.toString(),
                "grpc.listen", endpoint.toString(),
                "http.listen", "off",
                "canary.enabled", false,
                "log-level", "warn",
                "gpu.circuits", circuits.stream().map(CircuitId::toString).toList(),
                "gpu.keep", List.of(),
                "gpu.preload", List.of(),
                "gpu.per-device", List.of(),
                "gpu.idle-release", "off"));
        return TAKEN.stream()
                .map(given.config().getConfig("sluice")::withOnlyPath)
                .reduce(own, Config::withFallback)
                .atKey("sluice")
                .root()
                .render(ConfigRenderOptions.concise());
    }
}
