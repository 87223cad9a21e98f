package sluice.actors.attempts;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import sluice.actors.model.JobSpec;
import sluice.actors.model.Peer;
import sluice.actors.model.Role;
import sluice.actors.model.Timing;
import sluice.actors.model.WorkClass;

/** Chooses the workers for a WinningPoSt, which has no time to wait for a Coordinator. */
record WinningPlacer(Timing timing, Roster roster, Lanes queue) {
    /** A GPU worker, and the synthesis worker to feed it. */
    record Pair(KnownWorker gpu, KnownWorker synth) {}

    /**
     * The best place for one more try: a GPU worker that does not have it yet, has not failed it, is in another process
     * than the other tries, was heard from lately, is not a CPU hedge, and has synthesis beside it.
     */
    Optional<Pair> place(Partition partition, long now) {
        JobSpec job = partition.job.spec;
        Comparator<KnownWorker> preference = preference(partition, now);
        List<KnownWorker> synths = available(Role.SYNTH, now)
                .filter(synth -> synth.offer().synthesizes(job.circuit(), true))
                .toList();
        Map<String, KnownWorker> beside = new HashMap<>();
        synths.forEach(synth -> beside.put(synth.peer().process(), synth));
        Optional<KnownWorker> remote = synths.stream()
                .filter(synth -> synth.offer().synthesizes(job.circuit(), false))
                .min(preference.thenComparingLong(this::slotsHeld));
        // A worker that lies could use up every try in an instant, while a sound one is busy or has yet to be heard.
        boolean lastResort = partition.open.isEmpty() && partition.lastBadProofAt < now - 2 * timing.tick();
        return available(Role.GPU, now)
                .filter(gpu -> gpu.offer().proves(job))
                .filter(gpu -> partition.open.stream().noneMatch(attempt -> attempt.gpu.equals(gpu.peer())))
                .filter(gpu -> lastResort || !partition.avoids(gpu.name()))
                .flatMap(gpu -> Optional.ofNullable(beside.get(gpu.peer().process()))
                        .filter(synth -> !partition.suspects.contains(synth.name()) || remote.isEmpty())
                        .or(() -> remote)
                        .map(synth -> new Pair(gpu, synth))
                        .stream())
                .filter(pair -> lastResort || !partition.suspects.contains(pair.synth.name()))
                .min(Comparator.comparing(Pair::gpu, preference)
                        .thenComparing(pair -> partition.suspects.contains(pair.synth.name()))
                        .thenComparing(pair -> pair.gpu.offer().hedge())
                        .thenComparing(pair -> !pair.gpu.peer().beside(pair.synth.peer()))
                        .thenComparingLong(pair -> slotsHeld(pair.gpu)));
    }

    private Comparator<KnownWorker> preference(Partition partition, long now) {
        return Comparator.<KnownWorker, Boolean>comparing(worker -> partition.avoids(worker.name()))
                .thenComparing(worker -> now - worker.heardAt > 2 * timing.tick())
                .thenComparing(worker -> partition.open.stream()
                        .anyMatch(other -> other.gpu.beside(worker.peer()) || other.synth.beside(worker.peer())));
    }

    private Stream<KnownWorker> available(Role role, long now) {
        return roster.known(role)
                .filter(worker -> worker.inService(WorkClass.WINNING, now))
                .filter(worker -> slotsHeld(worker) < worker.offer().slots().winning());
    }

    /** By this gateway. Another's are not known, and the worker refuses when it is full. */
    private long slotsHeld(KnownWorker worker) {
        Peer peer = worker.peer();
        return queue.winning().stream()
                .flatMap(job -> job.partitions.stream())
                .flatMap(partition -> partition.open.stream())
                .filter(attempt -> !attempt.proved() && (attempt.gpu.equals(peer) || attempt.synth.equals(peer)))
                .count();
    }
}
