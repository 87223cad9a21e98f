package sluice.actors.attempts;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sluice.actors.model.JobSpec;
import sluice.actors.model.Mode;
import sluice.actors.model.Peer;
import sluice.actors.model.Role;
import sluice.actors.model.Timing;
import sluice.actors.model.WorkClass;
import sluice.actors.protocol.Message.Blame;
import sluice.actors.protocol.Message.Reprieve;
import sluice.actors.protocol.Sender;

/**
 * Finds out which worker spoils proofs, and has it set aside. It steers retries so that they part a device from its
 * synthesis, blames a worker only when the {@link Strikes} point to it alone, and keeps the last one for a PoSt.
 */
final class Accusations {
    /** A blame that its worker has not yet been seen to accept. */
    private record Accusation(Peer worker, Blame blame, long at) {}

    private final Timing timing;
    private final Sender sender;
    private final Roster roster;
    private final Coverage coverage;
    private final Strikes strikes = new Strikes();
    private final Map<String, Accusation> standing = new HashMap<>();
    /** How often each worker has been probed, so that two suspects take turns. */
    private final Map<String, Integer> probes = new HashMap<>();

    Accusations(Timing timing, Sender sender, Roster roster, Coverage coverage) {
        this.timing = timing;
        this.sender = sender;
        this.roster = roster;
        this.coverage = coverage;
    }

    /** Says whom a partition's next attempt should keep away from, and whom it should put to the test. */
    void steer(Partition partition, long now) {
        JobSpec job = partition.job.spec;
        Set<String> gpus = names(partition.badProofs.stream().map(failure -> failure.gpu));
        Set<String> synths = names(partition.badProofs.stream().map(failure -> failure.synth));
        Set<String> all = new TreeSet<>(gpus);
        all.addAll(synths);
        // All of them if others can do the work. Or else the side that never changed, and failing that the devices.
        boolean oneSynth = synths.size() == 1 && gpus.size() > 1;
        partition.suspects = Stream.of(all, oneSynth ? synths : gpus, oneSynth ? gpus : synths)
                .filter(suspects -> coverage.covers(
                        job.circuit(),
                        job.keyId(),
                        worker -> worker.inService(job.work(), now) && !suspects.contains(worker.name())))
                .findFirst()
                .orElse(all);
        // A PoSt has no time for experiments, and a last try is not spent on one.
        if (job.work() == WorkClass.SEALING && partition.badProofs.size() == 1) {
            partition.probe = chooseProbe(partition.badProofs.getFirst(), now);
        }
    }

    /**
     * Whether this pair has a worker that had a hand in every wrong proof of the partition, when another could take its
     * place now or soon. That other may be restarting, or a new Coordinator may have yet to hear of it.
     */
    boolean needlesslyRisky(Partition partition, Peer gpu, Peer synth) {
        JobSpec job = partition.job.spec;
        Predicate<String> inEvery = name -> partition.badProofs.stream()
                .allMatch(failure ->
                        failure.gpu.name().equals(name) || failure.synth.name().equals(name));
        BiPredicate<Peer, Peer> replaceable = (suspect, partner) -> inEvery.test(suspect.name())
                && (coverage.undecided(job.circuit())
                        || coverage.covers(
                                job.circuit(),
                                job.keyId(),
                                other -> other.offer().mode().takes(job.work())
                                        && (other.name().equals(partner.name()) || !inEvery.test(other.name()))));
        return replaceable.test(gpu, synth) || replaceable.test(synth, gpu);
    }

    /** Gives a strike for each wrong proof of a partition that has now been proved, and weighs all the evidence. */
    void judge(Attempt success, long now) {
        strikes.right(success, now);
        for (Attempt failure : success.partition.badProofs) {
            if (!blamed(failure.gpu.name()) && !blamed(failure.synth.name())) {
                strikes.wrong(failure, inseparable(failure), now);
            }
        }
        for (Strikes.Strike strike : strikes.all().reversed()) {
            for (Peer suspect : List.of(strike.attempt.gpu, strike.attempt.synth)) {
                KnownWorker worker = roster.named(suspect.name());
                if (worker != null && !blamed(worker.name()) && !blamed(strike.partnerOf(worker.name()))) {
                    evidence(worker, strike, now)
                            .filter(_ -> !indispensable(worker, now) && !tooSoonToTell(worker, now))
                            .ifPresent(reason -> accuse(worker, new Blame(strike.attempt.id, reason), now));
                }
            }
        }
    }

    /** Repeats the blames that have not arrived, and brings back a worker that has since become the last for a PoSt. */
    void tick(long now) {
        strikes.forgetOld(now);
        if (strikes.all().isEmpty()) {
            probes.clear();
        }
        standing.values().removeIf(accusation -> !stands(accusation, now));
        standing.values().forEach(accusation -> sender.out().send(accusation.worker, accusation.blame));
        // Two gateways may each have blamed one of the last two, or the other may be gone for good.
        if (roster.firstGpuAt() < now - timing.silence()) {
            Stream.concat(roster.known(Role.GPU), roster.known(Role.SYNTH))
                    .filter(worker -> worker.offer().mode() == Mode.SET_ASIDE)
                    .forEach(worker -> coverage.postsOnlyWith(worker, (other, _) -> !blamed(other.name()))
                            .filter(circuit -> !coverage.undecided(circuit))
                            .findFirst()
                            .ifPresent(circuit -> sender.out().send(worker.peer(), new Reprieve(circuit))));
        }
    }

    private String chooseProbe(Attempt failure, long now) {
        return Stream.of(failure.synth, failure.gpu)
                .map(Peer::name)
                .filter(name -> !blamed(name) && strikes.damningPartners(name).isEmpty())
                .filter(name -> otherPartners(name, failure).anyMatch(other -> other.inService(WorkClass.SEALING, now)))
                .min(Comparator.comparing(name -> probes.getOrDefault(name, 0)))
                .map(name -> {
                    probes.merge(name, 1, Integer::sum);
                    return name;
                })
                .orElse("");
    }

    /** Why this worker of a struck pair is at fault, if the evidence parts it from the other. */
    private Optional<String> evidence(KnownWorker worker, Strikes.Strike strike, long now) {
        List<String> partners = strikes.damningPartners(worker.name());
        if (!partners.isEmpty()) {
            return Optional.of("its proofs with %s and with %s failed the pairing check"
                    .formatted(partners.get(0), partners.get(1)));
        }
        Attempt failure = strike.attempt;
        String partner = strike.partnerOf(worker.name());
        if (!strike.persistent() || !strikes.damningPartners(partner).isEmpty()) {
            return Optional.empty();
        }
        String failed = "its " + strike.circuit() + " proofs kept failing the pairing check, ";
        if (inseparable(failure)) {
            return worker.name().equals(failure.gpu.name())
                    ? Optional.of(failed + "and others proved them. The fault may also be in " + partner
                            + ", which feeds only this device")
                    : Optional.empty();
        }
        boolean noOther = otherPartners(worker.name(), failure)
                .noneMatch(other -> other.inService(failure.spec().work(), now));
        return noOther && strikes.clearsPartner(strike, worker.name())
                ? Optional.of(failed + "while its only partner, " + partner + ", made sound ones with others")
                : Optional.empty();
    }

    /** A device and the synthesis in its process that work only with each other. Neither is of use without the other. */
    private boolean inseparable(Attempt attempt) {
        return attempt.gpu.beside(attempt.synth)
                && !coverage.undecided(attempt.spec().circuit())
                && Stream.of(attempt.gpu, attempt.synth)
                        .allMatch(peer ->
                                otherPartners(peer.name(), attempt).findAny().isEmpty());
    }

    /** Those with which one of an attempt's workers could have made it, besides the partner that it had. */
    private Stream<KnownWorker> otherPartners(String name, Attempt attempt) {
        return Stream.ofNullable(roster.named(name))
                .flatMap(worker -> coverage.partners(worker, attempt.spec()))
                .filter(other -> !other.name().equals(attempt.gpu.name())
                        && !other.name().equals(attempt.synth.name()));
    }

    private boolean indispensable(KnownWorker worker, long now) {
        return coverage.postsOnlyWith(worker, (other, work) -> other.inService(work, now) && !blamed(other.name()))
                .findAny()
                .isPresent();
    }

    /** A PoSt may turn out to depend on this worker, once it and the cards that it might feed have said what they serve. */
    private boolean tooSoonToTell(KnownWorker worker, long now) {
        Stream<KnownWorker> cards = worker.isGpu() ? Stream.empty() : roster.known(Role.GPU);
        return worker.offer().undecided()
                || cards.anyMatch(card -> card.reachable(now) && card.offer().undecided());
    }

    private void accuse(KnownWorker worker, Blame blame, long now) {
        strikes.explain(worker.name());
        standing.put(worker.name(), new Accusation(worker.peer(), blame, now));
        sender.out().send(worker.peer(), blame);
    }

    private boolean stands(Accusation accusation, long now) {
        KnownWorker worker = roster.named(accusation.worker.name());
        return worker != null
                && worker.peer().equals(accusation.worker)
                && worker.offer().reason().isEmpty()
                && now - accusation.at <= timing.tombstone()
                && !indispensable(worker, now);
    }

    private boolean blamed(String name) {
        KnownWorker worker = roster.named(name);
        return standing.containsKey(name)
                || (worker != null && !worker.offer().reason().isEmpty());
    }

    private static Set<String> names(Stream<Peer> peers) {
        return peers.map(Peer::name).collect(Collectors.toCollection(TreeSet::new));
    }
}
