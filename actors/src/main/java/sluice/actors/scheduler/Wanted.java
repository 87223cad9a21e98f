package sluice.actors.scheduler;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import sluice.actors.model.AttemptId;
import sluice.actors.model.JobSpec;
import sluice.actors.model.Want;

/** One job as the scheduler sees it: the gateway's last word on it, and the claims made for its partitions. */
final class Wanted {
    final Client client;
    final JobSpec spec;
    /** By partition. */
    final Map<Integer, Claim> claims = new LinkedHashMap<>();

    final Deque<Want.Part> waiting = new ArrayDeque<>();
    boolean alone;

    Wanted(Client client, JobSpec spec) {
        this.client = client;
        this.spec = spec;
    }

    /** Brings the claims into line with what the gateway says. */
    void reconcile(Want want, Fleet fleet) {
        alone = want.alone();
        waiting.clear();
        Map<Integer, Claim> stale = new HashMap<>(claims);
        for (Want.Part part : want.parts()) {
            Claim claim = stale.remove(part.partition());
            if (claim != null && !matches(claim, part)) {
                drop(claim);
                claim = null;
            }
            Want.Placed placed = part.placed();
            if (placed != null) {
                if (claim == null) {
                    claim = claim(part, fleet.named(placed.gpu()), fleet.named(placed.synth()));
                }
                claim.unanswered = null;
                if (placed.proved()) {
                    claim.leaveWorkers();
                }
            } else if (claim == null) {
                waiting.add(part);
            }
        }
        stale.values().forEach(this::drop);
    }

    Claim claim(Want.Part part, Worker gpu, Worker synth) {
        var claim = new Claim(new AttemptId(spec.id(), part.partition(), part.attempt()), spec, alone, gpu, synth);
        claims.put(part.partition(), claim);
        client.count(spec.work(), 1);
        gpu.expect(claim);
        synth.expect(claim);
        return claim;
    }

    private static boolean matches(Claim claim, Want.Part part) {
        Want.Placed placed = part.placed();
        return claim.attempt.number() == part.attempt()
                && (placed == null
                        || (placed.gpu().equals(claim.gpu.name)
                                && placed.synth().equals(claim.synth.name)));
    }

    private void drop(Claim claim) {
        claims.remove(claim.attempt.partition());
        client.count(spec.work(), -1);
        claim.leaveWorkers();
    }
}
