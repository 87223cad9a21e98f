package sluice.actors.model;

import java.util.Map;
import java.util.Set;

/**
 * What a worker can do.
 *
 * @param reason why it is set aside, or empty
 * @param hedge it backs up the WinningPoSt of the gateway in its process, and serves no other
 * @param circuits those that it serves, each with its key id (empty for synthesis)
 * @param classes the class of each of them
 * @param localOnly those of them that it can synthesise only straight into a GPU slot of its own process
 * @param pending circuits of which it is still working out whether they fit
 * @param refusals circuits that it is allowed to serve and cannot, each with the reason
 */
public record Offer(
        Mode mode,
        String reason,
        boolean hedge,
        Credits slots,
        Map<String, String> circuits,
        Map<String, WorkClass> classes,
        Set<String> localOnly,
        Set<String> pending,
        Map<String, String> refusals) {
    public static final Offer STARTING = serving(Credits.NONE, Map.of(), Map.of(), Set.of(), Set.of(), Map.of())
            .in(Mode.STARTING, "");

    /** What a worker is equipped for. Its ledger adds the mode that it is in, and whether it is a hedge. */
    public static Offer serving(
            Credits slots,
            Map<String, String> circuits,
            Map<String, WorkClass> classes,
            Set<String> localOnly,
            Set<String> pending,
            Map<String, String> refusals) {
        return new Offer(Mode.SERVING, "", false, slots, circuits, classes, localOnly, pending, refusals);
    }

    public Offer in(Mode newMode, String newReason) {
        return new Offer(newMode, newReason, hedge, slots, circuits, classes, localOnly, pending, refusals);
    }

    public Offer asHedge() {
        return new Offer(mode, reason, true, slots, circuits, classes, localOnly, pending, refusals);
    }

    /** Without what only gateways read, which is most of its bytes. */
    public Offer forScheduling() {
        return new Offer(mode, reason, hedge, slots, circuits, Map.of(), localOnly, Set.of(), Map.of());
    }

    /** Whether its worker has yet to say if it can serve a circuit. */
    public boolean undecided(String circuit) {
        return mode == Mode.STARTING || pending.contains(circuit);
    }

    /** Whether that is so of any circuit. */
    public boolean undecided() {
        return mode == Mode.STARTING || !pending.isEmpty();
    }

    /** Whether a GPU worker with this offer has the circuit under this key. An empty id matches any. */
    public boolean proves(String circuit, String keyId) {
        String offered = circuits.get(circuit);
        return offered != null && (keyId.isEmpty() || offered.isEmpty() || offered.equals(keyId));
    }

    public boolean proves(JobSpec job) {
        return proves(job.circuit(), job.keyId());
    }

    /** Whether a synthesis worker with this offer can feed a GPU that is, or is not, in its own process. */
    public boolean synthesizes(String circuit, boolean beside) {
        return circuits.containsKey(circuit) && (beside || !localOnly.contains(circuit));
    }
}
