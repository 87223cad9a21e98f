package sluice.telemetry.chain;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sluice.actors.model.Mode;
import sluice.actors.model.WorkClass;
import sluice.actors.protocol.ControlResult;
import sluice.actors.protocol.Status.GpuStatus;
import sluice.telemetry.report.ChainReport;
import sluice.telemetry.report.Snapshot;

/**
 * Has WindowPoSt's parameters loaded before their requests come, on one device for each partition at most. Lotus asks
 * at the challenge and Curio at the opening, so it acts ahead of each. It goes by the clock, and so needs no node once
 * it knows the deadlines. One thread uses it.
 */
final class Preloader {
    private static final Logger LOG = LoggerFactory.getLogger(Preloader.class);

    @FunctionalInterface
    interface Loader {
        /** Completes once the device has loaded the circuit, or has refused. */
        CompletableFuture<List<ControlResult>> load(String device, String circuit, String caller);
    }

    /** @param at the challenge or the opening */
    private record Round(String miner, long at) {}

    private record Place(String device, String circuit) {}

    private record Load(Place place, long wantedAt, CompletableFuture<List<ControlResult>> outcome) {
        boolean succeeded() {
            return outcome.state() == Future.State.SUCCESS
                    && outcome.resultNow().stream().anyMatch(one -> one.error().isEmpty());
        }
    }

    private final long leadMillis;
    private final Loader loader;
    private final Set<Round> done = new HashSet<>();
    private final List<Load> loads = new ArrayList<>();

    /** Where sealing took the room back before the parameters were wanted. Trying again would only cost two loads. */
    private final Set<Place> crowded = new HashSet<>();

    Preloader(Duration lead, Loader loader) {
        this.leadMillis = lead.toMillis();
        this.loader = loader;
    }

    /** Orders what is due now. */
    void act(List<ChainReport.Miner> miners, List<GpuStatus> devices, long now) {
        done.removeIf(round -> round.at < now - Duration.ofDays(1).toMillis());
        devices.forEach(device -> judgeRoom(device, now));
        loads.removeIf(load -> load.wantedAt <= now);
        for (ChainReport.Miner miner : miners) {
            miner.deadlines().forEach(deadline -> prepare(miner, deadline, devices, now));
        }
    }

    private void prepare(ChainReport.Miner miner, ChainReport.Deadline deadline, List<GpuStatus> devices, long now) {
        long moment = now < deadline.opensAt() - leadMillis ? deadline.challengeAt() : deadline.opensAt();
        var round = new Round(miner.miner(), moment);
        if (now >= moment - leadMillis && now < deadline.closesAt() && !done.contains(round)) {
            String caller = "the clock of deadline " + deadline.index() + " of " + miner.miner();
            int partitions = deadline.awaited().size() + deadline.unsure().size();
            for (Place place : choose(miner.circuit(), partitions, devices)) {
                done.add(round);
                loads.add(new Load(place, moment, loader.load(place.device, place.circuit, caller)));
            }
        }
    }

    /** Those that have it first, for which an order only puts off its eviction, and then the idle. */
    private List<Place> choose(String circuit, int partitions, List<GpuStatus> devices) {
        return devices.stream()
                .filter(device -> !Snapshot.hedge(device)
                        && device.offer().mode() == Mode.SERVING
                        && device.offer().proves(circuit, ""))
                .filter(device -> has(device, circuit) || !busyWith(device, WorkClass.WINDOW))
                .filter(device ->
                        !busyWith(device, WorkClass.SEALING) || !crowded.contains(new Place(device.name(), circuit)))
                .sorted(Comparator.comparing((GpuStatus device) -> !has(device, circuit))
                        .thenComparing(device -> busyWith(device, WorkClass.SEALING))
                        .thenComparing(GpuStatus::name))
                .limit(partitions)
                .map(device -> new Place(device.name(), circuit))
                .toList();
    }

    private void judgeRoom(GpuStatus device, long now) {
        if (device.resident().stream().anyMatch(one -> one.work() == WorkClass.SEALING)) {
            crowded.removeIf(place -> place.device.equals(device.name()) && has(device, place.circuit));
        }
        for (Load load : loads) {
            Place place = load.place;
            boolean lost = place.device.equals(device.name())
                    && load.wantedAt <= now
                    && load.succeeded()
                    && busyWith(device, WorkClass.SEALING)
                    && !has(device, place.circuit);
            if (lost && crowded.add(place)) {
                LOG.info(
                        "{} has no room for {} beside its sealing, so it is preloaded only when idle. gpu.keep would hold it",
                        place.device,
                        place.circuit);
            }
        }
    }

    private static boolean has(GpuStatus device, String circuit) {
        return device.resident().stream().anyMatch(one -> one.circuit().equals(circuit));
    }

    private static boolean busyWith(GpuStatus device, WorkClass work) {
        return device.held().stream().anyMatch(held -> held.work() == work);
    }
}
