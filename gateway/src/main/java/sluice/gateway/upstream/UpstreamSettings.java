package sluice.gateway.upstream;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Map;
import sluice.filecoin.ProofKind;
import sluice.gateway.cuzk.Endpoint;

/**
 * The daemon that a gateway stands in front of.
 *
 * @param routes those that it starts with
 * @param late for each kind, how long Sluice has to itself on the route {@link Route#FALLBACK}
 */
public record UpstreamSettings(Endpoint endpoint, Routes routes, Map<ProofKind, Duration> late) {
    Duration late(ProofKind kind) {
        return requireNonNull(late.get(kind));
    }
}
