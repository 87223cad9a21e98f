package sluice.actors.attempts;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.actors.model.Peer;
import sluice.actors.model.Role;
import sluice.actors.model.Timing;
import sluice.actors.protocol.Message.Presence;

/** The workers that a gateway has heard from directly, lately or not so lately. */
final class Roster {
    private final Timing timing;
    private final AttemptPolicy policy;
    private final Map<String, KnownWorker> workers = new LinkedHashMap<>();
    /** The processes that were ordered to end, and when that was last heard. */
    private final Map<String, Long> stoppedAt = new HashMap<>();

    private long firstGpuAt = Long.MAX_VALUE;

    Roster(Timing timing, AttemptPolicy policy) {
        this.timing = timing;
        this.policy = policy;
    }

    /** Takes note of a worker, and returns the earlier life of its name that this proves to be over, if any. */
    @Nullable
    Peer hear(Presence presence, long now) {
        Peer peer = presence.from();
        if (stopped(peer)) {
            return null;
        }
        if (presence.role() == Role.GPU && !presence.offer().hedge()) {
            firstGpuAt = Math.min(firstGpuAt, now);
        }
        KnownWorker known = workers.get(peer.name());
        if (known != null && known.peer().equals(peer)) {
            if (presence.sequence() > known.presence.sequence()) {
                known.presence = presence;
                known.heardAt = now;
                known.stopped = false;
            }
            return null;
        }
        if (known != null && known.reachable(now) && known.peer().incarnation() > peer.incarnation()) {
            return null;
        }
        workers.put(peer.name(), new KnownWorker(presence, timing.silence(), now));
        return known == null ? null : known.peer();
    }

    /** Takes note that a process was ordered to end, and returns whether that is news. */
    boolean stop(String process, long now) {
        workers.values()
                .forEach(worker -> worker.stopped |= worker.peer().process().equals(process));
        return stoppedAt.put(process, now) == null;
    }

    boolean stopped(Peer peer) {
        return stoppedAt.containsKey(peer.process());
    }

    void forgetAbsent(long now) {
        workers.values().removeIf(worker -> now - worker.heardAt > policy.absence());
        stoppedAt.values().removeIf(time -> now - time > timing.tombstone());
    }

    /** When it first heard of a GPU worker that is no hedge. Until then, a time that never comes. */
    long firstGpuAt() {
        return firstGpuAt;
    }

    @Nullable
    KnownWorker named(String name) {
        return workers.get(name);
    }

    Stream<KnownWorker> known(Role role) {
        return workers.values().stream().filter(worker -> worker.presence.role() == role);
    }

    /** Whether a node that was given up for dead has spoken since, from the same process. */
    boolean outlived(Partition.Death death) {
        KnownWorker worker = workers.get(death.node());
        return worker != null && worker.peer().process().equals(death.process()) && worker.heardAt > death.at();
    }

    /**
     * Whether a death may fail a job. A node that stays silent has had its time to speak. One whose name has passed to a
     * new process is dead, and word that its end was ordered has had time to come.
     */
    boolean certain(Partition.Death death, long now) {
        KnownWorker heir = workers.get(death.node());
        return death.process().isEmpty()
                || now - death.at() > policy.pardon()
                || (heir != null
                        && !heir.peer().process().equals(death.process())
                        && now - heir.firstHeardAt > timing.silence());
    }
}
