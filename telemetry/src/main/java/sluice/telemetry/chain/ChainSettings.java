package sluice.telemetry.chain;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import sluice.gateway.lotus.rpc.ApiInfo;

/**
 * The settings under {@code chain}.
 *
 * @param nodes when one fails or falls behind, the next is asked
 * @param preload how long before a challenge its parameters are loaded; empty for never
 * @param patience how long after its deadline opens a request may take to come
 */
public record ChainSettings(List<ApiInfo> nodes, List<Long> miners, Optional<Duration> preload, Duration patience) {
    public static final ChainSettings OFF = new ChainSettings(List.of(), List.of(), Optional.empty(), Duration.ZERO);
}
