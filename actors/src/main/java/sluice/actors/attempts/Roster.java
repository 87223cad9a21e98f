package sluice.actors.attempts;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.actors.model.JobSpec;
import sluice.actors.model.Mode;
import sluice.actors.model.Offer;
import sluice.actors.model.Peer;
import sluice.actors.model.Role;
import sluice.actors.model.Timing;
import sluice.actors.model.WorkClass;
import sluice.actors.protocol.Message.Presence;

/** The workers that a gateway has heard from directly, lately or not so lately. */
final class Roster {
    private static final class Entry {
        Presence presence;
        long heardAt;

        Entry(Presence presence, long now) {
            this.presence = presence;
            this.heardAt = now;
        }

        Peer peer() {
            return presence.from();
        }

        Offer offer() {
            return presence.offer();
        }

        boolean starting() {
            return offer().mode() == Mode.STARTING;
        }

        boolean mayProve(JobSpec job) {
            return starting() || job.provableWith(offer().circuits());
        }

        /** The reason of a GPU node that cannot prove a job, unless it is simply not set to serve the circuit. */
        Optional<String> refusal(String circuit) {
            return offer().circuits().containsKey(circuit)
                    ? Optional.of("its parameters do not match the gateway's verifying key")
                    : Optional.ofNullable(offer().refusals().get(circuit));
        }
    }

    /** A GPU node, and the synthesis worker to feed it. */
    record Pair(Peer gpu, Peer synth) {}

    private final Timing timing;
    private final AttemptPolicy policy;
    private final Map<String, Entry> workers = new LinkedHashMap<>();
    /** The circuits for which some synthesis worker has no buffer. */
    private final Set<String> tooLargeToSend = new HashSet<>();

    private long firstGpuAt = Long.MAX_VALUE;

    Roster(Timing timing, AttemptPolicy policy) {
        this.timing = timing;
        this.policy = policy;
    }

    /** Takes note of a worker, and returns the earlier life of its name that this proves to be over, if any. */
    @Nullable
    Peer hear(Presence presence, long now) {
        Peer peer = presence.from();
        if (presence.role() == Role.GPU) {
            firstGpuAt = peer.hedge() ? firstGpuAt : Math.min(firstGpuAt, now);
        } else {
            tooLargeToSend.addAll(presence.offer().refusals().keySet());
        }
        Entry known = workers.get(peer.name());
        if (known != null && known.peer().equals(peer)) {
            if (presence.sequence() > known.presence.sequence()) {
                known.presence = presence;
                known.heardAt = now;
            }
            return null;
        }
        if (known != null && reachable(known, now) && known.peer().incarnation() > peer.incarnation()) {
            return null;
        }
        workers.put(peer.name(), new Entry(presence, now));
        return known == null ? null : known.peer();
    }

    void forgetAbsent(long now) {
        workers.values().removeIf(entry -> now - entry.heardAt > policy.absence());
    }

    int reachable(Role role, long now) {
        return (int) known(role).filter(entry -> reachable(entry, now)).count();
    }

    /** Whether a node that was given up for dead has spoken since, from the same process. */
    boolean outlived(Partition.Death death) {
        Entry entry = workers.get(death.node());
        return entry != null && entry.peer().process().equals(death.process()) && entry.heardAt > death.at();
    }

    /** Whether a node that was given up for dead is known to have died: its name belongs to a new process. */
    boolean confirmed(Partition.Death death) {
        Entry entry = workers.get(death.node());
        return death.process().isEmpty()
                || (entry != null && !entry.peer().process().equals(death.process()));
    }

    /** Why no node will ever prove this job, if that is so. Nodes that are starting or away get the benefit of doubt. */
    Optional<String> hopeless(TrackedJob job, long now) {
        if (firstGpuAt > now - policy.settle()) {
            return Optional.empty();
        }
        String circuit = job.spec.circuit();
        if (known(Role.GPU).anyMatch(gpu -> gpu.mayProve(job.spec))) {
            return tooLargeToSend.contains(circuit) ? unfed(job.spec) : Optional.empty();
        }
        Optional<String> refusal = known(Role.GPU)
                .flatMap(
                        gpu -> gpu
                                .refusal(circuit)
                                .map(why -> gpu.peer().name() + " cannot prove " + circuit + ": " + why)
                                .stream())
                .findFirst();
        boolean waitedLong = now - Math.max(job.queuedAt, firstGpuAt) > policy.absence();
        return refusal.isEmpty()
                        && waitedLong
                        && known(Role.GPU).anyMatch(gpu -> !gpu.peer().hedge())
                ? Optional.of("no device is allowed to serve " + circuit)
                : refusal;
    }

    /** Why no synthesis worker can get this job's witness to a device that could prove it, if that is so. */
    private Optional<String> unfed(JobSpec job) {
        String circuit = job.circuit();
        Set<String> provers = known(Role.GPU)
                .filter(gpu -> gpu.mayProve(job))
                .map(gpu -> gpu.peer().process())
                .collect(Collectors.toSet());
        if (known(Role.SYNTH)
                .anyMatch(synth -> synth.starting()
                        || synth.offer()
                                .synthesizes(
                                        circuit, provers.contains(synth.peer().process())))) {
            return Optional.empty();
        }
        return known(Role.SYNTH)
                .filter(synth -> synth.offer().refusals().containsKey(circuit))
                .map(synth -> synth.peer().name() + " cannot synthesise " + circuit + " for another process: "
                        + synth.offer().refusals().get(circuit))
                .findFirst();
    }

    Set<String> offered() {
        return known(Role.GPU)
                .flatMap(gpu -> gpu.offer().circuits().keySet().stream())
                .collect(Collectors.toSet());
    }

    Optional<String> whyUnprovable(String circuit, WorkClass work, String keyId, long now) {
        boolean served = known(Role.GPU)
                .filter(gpu -> reachable(gpu, now) && gpu.offer().mode().takes(work))
                .anyMatch(gpu -> keyId.equals(gpu.offer().circuits().get(circuit)));
        return served ? Optional.empty() : Optional.of("no device that is in service offers it");
    }

    private Stream<Entry> known(Role role) {
        return workers.values().stream().filter(entry -> entry.presence.role() == role);
    }

    /**
     * The best place for one more try at a WinningPoSt: a GPU node that does not have it yet, has not failed it, is in
     * another process than the other tries, was heard from lately, is not a CPU hedge, and has synthesis beside it.
     *
     * @param inUse how many WinningPoSt slots of a node this gateway holds
     */
    Optional<Pair> placeWinning(Partition partition, ToLongFunction<Peer> inUse, long now) {
        JobSpec job = partition.job.spec;
        List<Peer> synths = available(Role.SYNTH, inUse, now)
                .filter(entry -> entry.offer().synthesizes(job.circuit(), true))
                .map(Entry::peer)
                .toList();
        Map<String, Peer> beside = new HashMap<>();
        synths.forEach(synth -> beside.put(synth.process(), synth));
        Optional<Peer> remote = synths.stream()
                .filter(synth -> entry(synth).offer().synthesizes(job.circuit(), false))
                .min(preference(partition, now).thenComparingLong(inUse));
        // A device that lies could use up every try in an instant, while a sound one is busy or has yet to be heard.
        boolean lastResort = partition.open.isEmpty() && partition.lastBadProofAt < now - 2 * timing.tick();
        return available(Role.GPU, inUse, now)
                .filter(entry -> job.provableWith(entry.offer().circuits()))
                .map(Entry::peer)
                .filter(gpu -> partition.open.stream().noneMatch(attempt -> attempt.gpu.equals(gpu)))
                .filter(gpu -> lastResort || !partition.avoid.contains(gpu.name()))
                .filter(gpu -> remote.isPresent() || beside.containsKey(gpu.process()))
                .min(preference(partition, now)
                        .thenComparing(Peer::hedge)
                        .thenComparing(gpu -> !beside.containsKey(gpu.process()))
                        .thenComparingLong(inUse))
                .map(gpu -> new Pair(
                        gpu,
                        Optional.ofNullable(beside.get(gpu.process()))
                                .or(() -> remote)
                                .orElseThrow()));
    }

    private Comparator<Peer> preference(Partition partition, long now) {
        return Comparator.<Peer, Boolean>comparing(peer -> partition.avoid.contains(peer.name()))
                .thenComparing(peer -> now - entry(peer).heardAt > 2 * timing.tick())
                .thenComparing(peer ->
                        partition.open.stream().anyMatch(other -> other.gpu.beside(peer) || other.synth.beside(peer)));
    }

    private Stream<Entry> available(Role role, ToLongFunction<Peer> inUse, long now) {
        return known(role)
                .filter(entry -> reachable(entry, now))
                .filter(entry -> entry.offer().mode().takes(WorkClass.WINNING))
                .filter(entry ->
                        inUse.applyAsLong(entry.peer()) < entry.offer().slots().winning());
    }

    private Entry entry(Peer peer) {
        return requireNonNull(workers.get(peer.name()));
    }

    private boolean reachable(Entry entry, long now) {
        return now - entry.heardAt <= timing.silence();
    }
}
