package sluice.actors.scheduler;

import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.actors.model.JobSpec;
import sluice.actors.model.Role;
import sluice.actors.model.Want;
import sluice.actors.model.WorkClass;

/**
 * Chooses the GPU node and the synthesis worker for one partition: the pair that should finish it soonest. Both credits
 * are claimed together or not at all, so no partition holds one while it waits for the other.
 */
final class Placer {
    record Place(Worker gpu, Worker synth) {
        int load() {
            return gpu.load() + synth.load();
        }
    }

    /** The GPU workers and the synthesis workers that a partition may go to. */
    private record Choice(Predicate<Worker> gpus, Predicate<Worker> synths) {
        boolean prover(Worker gpu, JobSpec job) {
            return gpus.test(gpu) && gpu.offer().proves(job);
        }

        boolean remoteFeeder(Worker synth, JobSpec job) {
            return synths.test(synth) && synth.offer().synthesizes(job.circuit(), false);
        }
    }

    private static final Choice ANY = new Choice(_ -> true, _ -> true);

    /** A device is passed over if the others should clear the whole queue this many times sooner. */
    private static final double TOO_SLOW = 1.5;
    /** Assumed where nothing has been measured, so that queue lengths and residency still tell devices apart. */
    private static final long GUESS_MILLIS = 1_000;
    /** Enough to place well. Looking at every free device of a large, idle cluster would cost more than it gains. */
    private static final int CANDIDATES = 64;

    /** Longer than any gap between the partitions of a backlog. */
    private static final long IDLE_MILLIS = 3_000;

    private final Fleet fleet;
    private final Demand demand;
    private final int loadsPerTenure;
    /** Those that are being emptied for a job that must run alone. This lasts for one pass over the queue. */
    private final Set<Worker> heldBack = new HashSet<>();

    Placer(Fleet fleet, Demand demand, int loadsPerTenure) {
        this.fleet = fleet;
        this.demand = demand;
        this.loadsPerTenure = loadsPerTenure;
    }

    /** Ends a pass over the queue. */
    void reset() {
        heldBack.clear();
    }

    @Nullable
    Place place(Wanted job, Want.Part part, long now) {
        JobSpec spec = job.spec;
        Choice choice = choose(part, spec);
        Place place = job.alone ? placeAlone(job, choice) : placeShared(spec, part, choice, now);
        if (place != null && !place.gpu.has(spec.circuit())) {
            fleet.countSwitch(place.gpu, spec.circuit());
        }
        return place;
    }

    /**
     * The suspect that is to be tested, with a new partner. Otherwise, as few of the workers that have failed this
     * partition as leave a pair that can prove it.
     */
    private Choice choose(Want.Part part, JobSpec job) {
        if (part.avoid().isEmpty()) {
            return ANY;
        }
        Predicate<Worker> fresh = worker -> !part.avoid().contains(worker.name);
        Predicate<Worker> probe = worker -> worker.name.equals(part.probe());
        return Stream.of(
                        new Choice(probe, fresh),
                        new Choice(fresh, probe),
                        new Choice(fresh, fresh),
                        new Choice(fresh, ANY.synths),
                        new Choice(ANY.gpus, fresh))
                .filter(choice -> fed(job, choice).findAny().isPresent())
                .findFirst()
                .orElse(ANY);
    }

    /** The devices of a choice that have the job's parameters, and synthesis of that choice to feed them. */
    private Stream<Worker> fed(JobSpec job, Choice choice) {
        boolean remote = fleet.serving(Role.SYNTH, job.work()).anyMatch(synth -> choice.remoteFeeder(synth, job));
        return fleet.serving(Role.GPU, job.work())
                .filter(gpu -> choice.prover(gpu, job) && (remote || beside(gpu, job, choice) != null));
    }

    private @Nullable Place placeShared(JobSpec job, Want.Part part, Choice choice, long now) {
        Worker remote = leastLoaded(job, choice);
        Place best = null;
        double soonest = Double.MAX_VALUE;
        int candidates = 0;
        for (Worker gpu : fleet.withRoom(Role.GPU, job.work())) {
            if (heldBack.contains(gpu) || !choice.prover(gpu, job) || !mayServe(gpu, job, now)) {
                continue;
            }
            Worker synth = feeder(gpu, job, choice, remote);
            if (synth == null || (part.avoid().isEmpty() && tooSlow(gpu, job))) {
                continue;
            }
            double finish = finish(gpu, job) + (synth.peer().beside(gpu.peer()) ? 0 : transferCost(gpu, job));
            if (finish < soonest) {
                soonest = finish;
                best = new Place(gpu, synth);
            }
            if (gpu.has(job.circuit()) && ++candidates == CANDIDATES) {
                break;
            }
        }
        return best;
    }

    /** Synthesis beside the device if it has room. A WindowPoSt is written sooner than it is sent, so it waits for that room. */
    private @Nullable Worker feeder(Worker gpu, JobSpec job, Choice choice, @Nullable Worker remote) {
        Worker local = beside(gpu, job, choice);
        if (local == null) {
            return remote;
        }
        if (local.hasRoom(job.work()) && !heldBack.contains(local)) {
            return local;
        }
        return job.work() == WorkClass.WINDOW ? null : remote;
    }

    private @Nullable Worker beside(Worker gpu, JobSpec job, Choice choice) {
        Worker synth = fleet.synthBeside(gpu);
        return synth != null
                        && choice.synths.test(synth)
                        && synth.serves(job.work())
                        && synth.offer().synthesizes(job.circuit(), true)
                ? synth
                : null;
    }

    private @Nullable Worker leastLoaded(JobSpec job, Choice choice) {
        Worker best = null;
        double least = Double.MAX_VALUE;
        int candidates = 0;
        for (Worker synth : fleet.withRoom(Role.SYNTH, job.work())) {
            if (heldBack.contains(synth) || !choice.remoteFeeder(synth, job)) {
                continue;
            }
            double share =
                    (synth.used(job.work()) + 1.0) / synth.offer().slots().of(job.work());
            double cost = share * Math.max(synth.millis(job.circuit()), 1);
            if (cost < least) {
                least = cost;
                best = synth;
            }
            if (++candidates == CANDIDATES) {
                break;
            }
        }
        return best;
    }

    /**
     * Scheduled residency. PoSt switches a device at once. Sealing does so when nothing as urgent waits for the present
     * parameters, or when those have had their tenure and more devices than the newcomer. A device that
     * stands idle switches in any case: what waits for its parameters must be unable to use it.
     */
    private boolean mayServe(Worker gpu, JobSpec job, long now) {
        String incoming = gpu.incoming();
        if (job.work() != WorkClass.SEALING) {
            return true;
        }
        if (incoming != null) {
            return incoming.equals(job.circuit());
        }
        if (gpu.has(job.circuit()) || (gpu.load() == 0 && now - gpu.busyAt > IDLE_MILLIS)) {
            return true;
        }
        int newcomers = fleet.capacity(job.circuit()).devices();
        for (String present : gpu.report().resident().keySet()) {
            if (gpu.report().resident().get(present) == WorkClass.SEALING && demand.rivals(present, job)) {
                boolean tenureOver = now - gpu.switchedAt >= loadsPerTenure * gpu.loadMillis(present);
                boolean fairer = newcomers <= 0
                        || newcomers + 1 < fleet.capacity(present).devices();
                if (!tenureOver || !fairer) {
                    return false;
                }
            }
        }
        return true;
    }

    /** Keeps the last partitions of a queue off a slow or cold device, when faster ones would be done long before. */
    private boolean tooSlow(Worker gpu, JobSpec job) {
        Fleet.Capacity capacity = fleet.capacity(job.circuit());
        long millis = gpu.millis(job.circuit());
        if (capacity.rate() == 0 || (gpu.has(job.circuit()) && millis <= TOO_SLOW * capacity.fastest())) {
            return false;
        }
        // A fast device that has no room now is at most a full set of slots away from this partition.
        double others = demand.waiting(job.circuit()) / capacity.rate()
                + (double) capacity.fastest() * gpu.offer().slots().of(job.work());
        return finish(gpu, job) > TOO_SLOW * others && fasterOneServes(gpu, job, capacity);
    }

    /** Measurements are by circuit, so the fast device might hold other parameters than this job needs, or be unfed. */
    private boolean fasterOneServes(Worker slow, JobSpec job, Fleet.Capacity capacity) {
        return fed(job, ANY)
                .anyMatch(gpu -> gpu != slow
                        && gpu.has(job.circuit())
                        && gpu.millis(job.circuit()) <= TOO_SLOW * capacity.fastest());
    }

    private double finish(Worker gpu, JobSpec job) {
        int ahead = job.work() == WorkClass.WINDOW ? gpu.used(WorkClass.WINDOW) : gpu.load();
        long load = gpu.report().resident().containsKey(job.circuit()) ? 0 : orGuess(gpu.loadMillis(job.circuit()));
        return load + (ahead + 1.0) * partitionMillis(gpu, job);
    }

    private double transferCost(Worker gpu, JobSpec job) {
        return partitionMillis(gpu, job) * (job.work() == WorkClass.WINDOW ? 4 : 0.25);
    }

    /** A device that has not been measured is taken to be as good as the best, so that it gets the chance. */
    private long partitionMillis(Worker gpu, JobSpec job) {
        long own = gpu.millis(job.circuit());
        return own > 0 ? own : Math.min(fleet.capacity(job.circuit()).fastest(), GUESS_MILLIS);
    }

    private static long orGuess(long millis) {
        return millis > 0 ? millis : GUESS_MILLIS;
    }

    /**
     * Keeps later jobs off one pair until it is empty. All of the job's suspects go to that pair, so that a poison job
     * kills one more node and not one for each partition.
     */
    private @Nullable Place placeAlone(Wanted job, Choice choice) {
        Place place = job.claims.values().stream()
                .filter(claim -> claim.alone && claim.atWorkers)
                .findFirst()
                .map(claim -> new Place(claim.gpu, claim.synth))
                .orElseGet(() -> emptiest(job.spec, choice));
        if (place == null || (place.gpu.admitsAlone(job.spec) && place.synth.admitsAlone(job.spec))) {
            return place;
        }
        heldBack.addAll(List.of(place.gpu, place.synth));
        return null;
    }

    /** A device and the synthesis beside it die together, so they are used together. */
    private @Nullable Place emptiest(JobSpec job, Choice choice) {
        Worker remote = fleet.serving(Role.SYNTH, job.work())
                .filter(synth -> choice.remoteFeeder(synth, job) && !heldBack.contains(synth))
                .min(Comparator.comparingInt(Worker::load))
                .orElse(null);
        return fleet.serving(Role.GPU, job.work())
                .filter(gpu -> choice.prover(gpu, job) && !heldBack.contains(gpu))
                .flatMap(gpu -> Optional.ofNullable(beside(gpu, job, choice))
                        .or(() -> Optional.ofNullable(remote))
                        .filter(synth -> !heldBack.contains(synth))
                        .map(synth -> new Place(gpu, synth))
                        .stream())
                .min(Comparator.comparingInt(Place::load))
                .orElse(null);
    }
}
