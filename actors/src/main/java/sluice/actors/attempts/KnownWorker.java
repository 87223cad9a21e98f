package sluice.actors.attempts;

import sluice.actors.model.Offer;
import sluice.actors.model.Peer;
import sluice.actors.model.Role;
import sluice.actors.model.WorkClass;
import sluice.actors.protocol.Message.Presence;

/** One life of a worker, as a gateway last heard of it. */
final class KnownWorker {
    final long firstHeardAt;
    Presence presence;
    long heardAt;
    /** Whether its process was ordered to end. */
    boolean stopped;

    private final long silence;

    KnownWorker(Presence presence, long silence, long now) {
        this.presence = presence;
        this.silence = silence;
        this.firstHeardAt = now;
        this.heardAt = now;
    }

    Peer peer() {
        return presence.from();
    }

    String name() {
        return peer().name();
    }

    boolean isGpu() {
        return presence.role() == Role.GPU;
    }

    Offer offer() {
        return presence.offer();
    }

    boolean reachable(long now) {
        return !stopped && now - heardAt <= silence;
    }

    /** A GPU worker offers only what it has slots for, though it may show none while it cuts them again. */
    boolean inService(WorkClass work, long now) {
        return reachable(now)
                && offer().mode().takes(work)
                && (isGpu() || offer().slots().of(work) > 0);
    }

    /** Whether this synthesis worker can get a circuit's witness to that GPU worker. */
    boolean feeds(KnownWorker gpu, String circuit) {
        return offer().synthesizes(circuit, peer().beside(gpu.peer()));
    }

    /** What keeps it from work, as a clause that begins with its name. */
    String hindrance(long now) {
        if (!reachable(now)) {
            return name() + (stopped ? " was stopped" : " is not answering");
        }
        return name()
                + switch (offer().mode()) {
                    case STARTING -> " is starting";
                    case SERVING ->
                        isGpu() ? " is still working out whether it fits" : " has no slots for this kind of work";
                    case CORDONED -> " is cordoned";
                    case DRAINING -> " is draining";
                    case DRAINED -> " is drained";
                    case SET_ASIDE -> " is set aside, since " + offer().reason();
                };
    }
}
