package sluice.actors.attempts;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;
import sluice.actors.model.Mode;
import sluice.actors.model.Peer;
import sluice.actors.protocol.Message.Blame;
import sluice.actors.protocol.Message.Presence;
import sluice.actors.protocol.Sender;

/** Blames that a device has not yet been seen to accept. Each is repeated until it has, or has restarted. */
final class Accusations {
    private record Accusation(Peer device, Blame blame) {}

    private final Map<String, Accusation> standing = new HashMap<>();
    private final Sender sender;

    Accusations(Sender sender) {
        this.sender = sender;
    }

    /** Blames every other device whose sums for this partition were wrong, now that it has been proved. */
    void judge(Attempt success) {
        for (Attempt failure : success.partition.badProofs) {
            // With two wrong results from one witness source and a right one from another, synthesis is the suspect.
            boolean synthesisCleared = failure.synth.equals(success.synth) || success.partition.badProofs.size() == 1;
            if (!failure.gpu.name().equals(success.gpu.name()) && synthesisCleared) {
                var blame = new Blame(
                        failure.id,
                        "its proof of " + failure.id + " failed the pairing check, and " + success.gpu.name()
                                + " then proved that partition");
                standing.putIfAbsent(failure.gpu.name(), new Accusation(failure.gpu, blame));
                sender.out().send(failure.gpu, requireNonNull(standing.get(failure.gpu.name())).blame);
            }
        }
    }

    void hear(Presence presence) {
        Accusation accusation = standing.get(presence.from().name());
        if (accusation == null) {
            return;
        }
        if (presence.offer().mode() == Mode.SET_ASIDE || !presence.from().beside(accusation.device)) {
            standing.remove(presence.from().name());
        } else {
            sender.out().send(presence.from(), accusation.blame);
        }
    }
}
