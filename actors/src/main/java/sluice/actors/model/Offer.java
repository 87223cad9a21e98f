package sluice.actors.model;

import java.util.Map;
import java.util.Set;

/**
 * What a worker can do.
 *
 * @param reason why it is set aside, or empty
 * @param circuits those that it serves, each with its key id (empty for synthesis)
 * @param localOnly those of them that it can synthesise only straight into a GPU slot of its own process
 * @param refusals circuits that it is allowed to serve and cannot, each with the reason
 */
public record Offer(
        Mode mode,
        String reason,
        Credits slots,
        Map<String, String> circuits,
        Set<String> localOnly,
        Map<String, String> refusals) {
    public static final Offer STARTING = new Offer(Mode.STARTING, "", Credits.NONE, Map.of(), Set.of(), Map.of());

    public Offer in(Mode newMode, String newReason) {
        return new Offer(newMode, newReason, slots, circuits, localOnly, refusals);
    }

    /** Refusals are most of an offer's bytes, and only gateways read them. */
    public Offer withoutRefusals() {
        return new Offer(mode, reason, slots, circuits, localOnly, Map.of());
    }

    /** Whether a synthesis worker with this offer can feed a GPU that is, or is not, in its own process. */
    public boolean synthesizes(String circuit, boolean beside) {
        return circuits.containsKey(circuit) && (beside || !localOnly.contains(circuit));
    }
}
