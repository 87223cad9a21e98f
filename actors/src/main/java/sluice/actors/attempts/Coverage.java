package sluice.actors.attempts;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;
import sluice.actors.model.JobSpec;
import sluice.actors.model.Role;
import sluice.actors.model.WorkClass;

/** Which circuits the workers on a {@link Roster} can prove, and why not the others. */
record Coverage(Roster roster, AttemptPolicy policy) {
    /** A sentence names no more workers than this. */
    private static final int MOST_NAMED = 3;

    SortedMap<String, WorkClass> offered() {
        SortedMap<String, WorkClass> circuits = new TreeMap<>();
        roster.known(Role.GPU).forEach(gpu -> circuits.putAll(gpu.offer().classes()));
        return circuits;
    }

    /** Whether the workers that count include a GPU worker for the circuit, and synthesis that can feed it. */
    boolean covers(String circuit, String keyId, Predicate<KnownWorker> counts) {
        return roster.known(Role.GPU)
                .filter(gpu -> gpu.offer().proves(circuit, keyId))
                .filter(counts)
                .anyMatch(gpu -> feeders(gpu, circuit).anyMatch(counts));
    }

    /** The workers with which this one could prove a job, whatever their state. */
    Stream<KnownWorker> partners(KnownWorker worker, JobSpec job) {
        return worker.isGpu()
                ? feeders(worker, job.circuit())
                : roster.known(Role.GPU).filter(gpu -> gpu.offer().proves(job) && worker.feeds(gpu, job.circuit()));
    }

    /** Whether any worker has yet to say if it can serve a circuit. */
    boolean undecided(String circuit) {
        return Stream.concat(roster.known(Role.GPU), roster.known(Role.SYNTH))
                .anyMatch(worker -> worker.offer().undecided(circuit));
    }

    /**
     * The PoSt circuits that this worker has a part in, and that the others that count could not prove. A hedge never
     * counts, since it serves one gateway only.
     */
    Stream<String> postsOnlyWith(KnownWorker worker, BiPredicate<KnownWorker, WorkClass> counts) {
        return roster.known(Role.GPU)
                .flatMap(gpu -> gpu.offer().classes().entrySet().stream()
                        .filter(post -> post.getValue() != WorkClass.SEALING)
                        .filter(post -> worker.isGpu() ? gpu == worker : worker.feeds(gpu, post.getKey()))
                        .filter(post -> !covers(
                                post.getKey(),
                                gpu.offer().circuits().getOrDefault(post.getKey(), ""),
                                other -> other != worker
                                        && !other.offer().hedge()
                                        && counts.test(other, post.getValue())))
                        .map(Map.Entry::getKey));
    }

    Optional<String> whyUnprovable(String circuit, WorkClass work, String keyId, long now) {
        Predicate<KnownWorker> inService = worker -> worker.inService(work, now);
        if (covers(circuit, keyId, inService)) {
            return Optional.empty();
        }
        List<KnownWorker> provers = provers(circuit, keyId).toList();
        List<KnownWorker> ready = provers.stream()
                .filter(inService.and(gpu -> !gpu.offer().undecided(circuit)))
                .toList();
        if (ready.isEmpty()) {
            return sentence(Stream.concat(provers.stream().map(gpu -> gpu.hindrance(now)), gpuRefusals(circuit, keyId)))
                    .or(() -> Optional.of(anyDevice() ? notAllowed(circuit) : "no GPU worker has been heard from"));
        }
        Stream<String> hindrances = suppliers(ready, circuit).map(synth -> synth.hindrance(now));
        String unfed = "no synthesis can feed " + ready.getFirst().name();
        return Optional.of(sentence(Stream.concat(hindrances, synthesisRefusals(circuit)))
                .map(why -> unfed + ": " + why)
                .orElse(unfed));
    }

    /** Why no node will ever prove this job, if that is so. Nodes that are starting or away get the benefit of doubt. */
    Optional<String> hopeless(TrackedJob job, long now) {
        if (roster.firstGpuAt() > now - policy.settle()) {
            return Optional.empty();
        }
        String circuit = job.spec.circuit();
        String keyId = job.spec.keyId();
        if (covers(circuit, keyId, _ -> true)) {
            return Optional.empty();
        }
        List<KnownWorker> provers = provers(circuit, keyId).toList();
        if (!provers.isEmpty()) {
            return suppliers(provers, circuit).findAny().isPresent()
                    ? Optional.empty()
                    : synthesisRefusals(circuit).findFirst();
        }
        boolean waitedLong = now - Math.max(job.queuedAt, roster.firstGpuAt()) > policy.absence();
        return gpuRefusals(circuit, keyId)
                .findFirst()
                .or(() -> waitedLong && anyDevice() ? Optional.of(notAllowed(circuit)) : Optional.empty());
    }

    private Stream<KnownWorker> feeders(KnownWorker gpu, String circuit) {
        return roster.known(Role.SYNTH).filter(synth -> synth.feeds(gpu, circuit));
    }

    /** The GPU workers that have the circuit, or may be about to, whatever their state. */
    private Stream<KnownWorker> provers(String circuit, String keyId) {
        return roster.known(Role.GPU)
                .filter(gpu -> gpu.offer().undecided(circuit) || gpu.offer().proves(circuit, keyId));
    }

    /** The synthesis workers that can feed one of these, or may be about to, whatever their state. */
    private Stream<KnownWorker> suppliers(List<KnownWorker> gpus, String circuit) {
        return roster.known(Role.SYNTH)
                .filter(synth ->
                        synth.offer().undecided(circuit) || gpus.stream().anyMatch(gpu -> synth.feeds(gpu, circuit)));
    }

    /** Those that are simply not set to serve the circuit give none. */
    private Stream<String> gpuRefusals(String circuit, String keyId) {
        return roster.known(Role.GPU)
                .filter(gpu -> !gpu.offer().proves(circuit, keyId))
                .flatMap(gpu -> Stream.ofNullable(
                                gpu.offer().circuits().containsKey(circuit)
                                        ? "its parameters do not match the gateway's verifying key"
                                        : gpu.offer().refusals().get(circuit))
                        .map(why -> gpu.name() + " cannot prove " + circuit + ": " + why));
    }

    private Stream<String> synthesisRefusals(String circuit) {
        return roster.known(Role.SYNTH)
                .flatMap(synth -> Stream.ofNullable(synth.offer().refusals().get(circuit))
                        .map(why -> synth.name() + " cannot synthesise " + circuit + " for another process: " + why));
    }

    private boolean anyDevice() {
        return roster.known(Role.GPU).anyMatch(gpu -> !gpu.offer().hedge());
    }

    private static String notAllowed(String circuit) {
        return "no device is allowed to serve " + circuit;
    }

    private static Optional<String> sentence(Stream<String> clauses) {
        List<String> all = clauses.toList();
        if (all.size() > MOST_NAMED) {
            return Optional.of(
                    String.join("; ", all.subList(0, MOST_NAMED)) + "; and " + (all.size() - MOST_NAMED) + " more");
        }
        return all.isEmpty() ? Optional.empty() : Optional.of(String.join("; ", all));
    }
}
