package sluice.actors.credit;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sluice.actors.model.AttemptId;
import sluice.actors.model.Ending;
import sluice.actors.model.Epoch;
import sluice.actors.model.Order;
import sluice.actors.model.Peer;
import sluice.actors.model.Resident;
import sluice.actors.model.Role;
import sluice.actors.model.Stage;
import sluice.actors.model.StageTimes;
import sluice.actors.model.Timing;
import sluice.actors.model.WorkClass;
import sluice.actors.protocol.Message.Doubt;
import sluice.actors.protocol.Message.Ended;
import sluice.actors.protocol.Message.Progress;
import sluice.actors.protocol.Message.Proved;
import sluice.actors.protocol.Message.Release;
import sluice.actors.protocol.Message.Reserve;
import sluice.actors.protocol.Message.Synthesize;
import sluice.actors.protocol.Message.Synthesized;
import sluice.actors.protocol.Message.ToGpuWorker;
import sluice.actors.protocol.Message.ToWorker;
import sluice.groth16.prover.Checkpoint.Phase;
import sluice.groth16.prover.GroupSums;

/**
 * The GPU side of the protocol: it grants slots, calls for their witnesses, and chooses what the device does next.
 *
 * <p>A slot is freed as soon as its sums exist. They wait in the attempt's tombstone, in case the gateway asks again.
 */
public final class GpuLedger extends Ledger<ToGpuWorker> {
    private final int largestBatch;
    private final DeviceOrders device;
    private final Map<String, Long> unchargedLoads = new HashMap<>();
    private final Set<String> streamed = new HashSet<>();
    /** The circuit that the main lane is proving, if any. */
    private @Nullable String mainBatchOf;

    private boolean mainLaneBusy;
    private boolean testDue;

    /** A {@code hedge} serves only the gateway in its own process. */
    public GpuLedger(Timing timing, int largestBatch, boolean hedge, DeviceOrders device) {
        super(Role.GPU, hedge, timing);
        this.largestBatch = largestBatch;
        this.device = device;
    }

    public void fetched(AttemptId attempt, long millis, long now) {
        Hold hold = live(attempt);
        if (hold != null) {
            hold.transferMillis = millis;
            accept(hold, now);
        }
        settle(now);
    }

    public void fetchFailed(AttemptId attempt, String reason, long now) {
        failed(attempt, Ending.SYNTH_LOST, reason, now);
    }

    /** Says which parameters are loaded now, and how long each took. It comes before the answer to an order. */
    public void residency(List<Resident> loaded) {
        resident.clear();
        streamed.clear();
        for (Resident circuit : loaded) {
            resident.put(circuit.circuit(), circuit.work());
            loadMillis.put(circuit.circuit(), circuit.loadMillis());
            if (circuit.streams()) {
                streamed.add(circuit.circuit());
            }
        }
        changed = true;
    }

    public void loaded(String circuit, long now) {
        unchargedLoads.put(circuit, loadMillis.getOrDefault(circuit, 0L));
        mainLaneBusy = false;
        settle(now);
    }

    /** Hands back every attempt of a circuit. */
    public void loadFailed(String circuit, Ending ending, String reason, long now) {
        mainLaneBusy = false;
        live().stream().filter(hold -> hold.circuit().equals(circuit)).forEach(hold -> end(hold, ending, reason, now));
        settle(now);
    }

    /** Asks for a known-answer test before the next batch. */
    public void doubt(long now) {
        testDue = true;
        settle(now);
    }

    /** The main lane is free again, with nothing to show: a test has passed, or a load has made way for PoSt. */
    public void laneFree(long now) {
        mainLaneBusy = false;
        settle(now);
    }

    /** The sums may be of the first few only; the others wait again. The times are each partition's share. */
    public void proved(
            String circuit,
            List<AttemptId> batch,
            List<GroupSums> sums,
            long millis,
            Map<Phase, Long> phases,
            long now) {
        measure(circuit, millis);
        for (int i = 0; i < sums.size(); i++) {
            Hold hold = live(batch.get(i));
            if (hold != null) {
                long load = Objects.requireNonNullElse(unchargedLoads.remove(circuit), 0L);
                long synthesis = requireNonNull(hold.witness).millis();
                var times = new StageTimes(0, load, synthesis, hold.transferMillis, millis, phases, 0);
                finish(hold, new Proved(hold.id(), sums.get(i), times), now);
            }
        }
        interrupted(circuit, batch.subList(sums.size(), batch.size()), now);
    }

    /** The batch was abandoned through no fault of its members, so those that are still wanted wait again. */
    public void interrupted(String circuit, List<AttemptId> batch, long now) {
        live(batch).forEach(hold -> hold.stage = Stage.READY);
        batchOver(circuit, now);
    }

    public void proofFailed(String circuit, List<AttemptId> batch, String reason, long now) {
        live(batch).forEach(hold -> end(hold, Ending.GPU_FAILED, reason, now));
        batchOver(circuit, now);
    }

    @Override
    Peer upstream(Order order) {
        return order.gateway();
    }

    @Override
    void handle(ToGpuWorker message, long now) {
        switch (message) {
            case Reserve reserve -> reserve(reserve.epoch(), reserve.order(), now);
            case Progress progress -> heardFromSynthesis(progress.attempt(), now);
            case Synthesized synthesized -> synthesized(synthesized, now);
            case Ended ended -> synthesisEnded(ended, now);
            case Doubt _ -> testDue = true;
            case ToWorker shared -> handleShared(shared, now);
        }
    }

    private void reserve(Epoch epoch, Order order, long now) {
        changed |= sender.learn(epoch);
        if (answerRepeat(order, now)) {
            return;
        }
        if (order.job().work() != WorkClass.WINNING && sender.epoch().after(epoch)) {
            refuse(order, "follows a newer Coordinator", now);
        } else if (!offer().proves(order.job())) {
            refuse(order, "does not have the parameters for " + order.job().circuit(), now);
        } else {
            objection(order)
                    .ifPresentOrElse(
                            why -> refuse(order, why, now),
                            () -> remind(take(order, device.openSlot(order), now), now));
        }
    }

    private void heardFromSynthesis(AttemptId attempt, long now) {
        Hold hold = live(attempt);
        if (hold != null) {
            hold.heardDownstream(now);
        }
    }

    private void synthesized(Synthesized news, long now) {
        Hold hold = live(news.attempt());
        if (hold == null) {
            return;
        }
        hold.heardDownstream(now);
        if (hold.stage == Stage.SYNTHESIZING) {
            hold.witness = news;
            if (news.witness().equals(hold.slot)) {
                accept(hold, now);
            } else {
                hold.stage = Stage.TRANSFERRING;
                tellProgress(hold);
                device.fetch(hold.order, news.witness());
            }
        } else if (hold.stage != Stage.TRANSFERRING) {
            releaseSynthesis(hold);
        }
    }

    private void accept(Hold hold, long now) {
        hold.stage = Stage.READY;
        hold.readyAt = now;
        releaseSynthesis(hold);
        tellProgress(hold);
    }

    private void synthesisEnded(Ended ended, long now) {
        Hold hold = live(ended.attempt());
        if (hold != null && hold.stage.before(Stage.READY)) {
            end(hold, ended.ending(), ended.reason(), now);
        }
    }

    @Override
    void remind(Hold hold, long now) {
        if (!hold.stage.before(Stage.READY)) {
            return;
        }
        Peer synth = hold.order.synth();
        if (now - hold.downstreamHeardAt > timing.silence()) {
            // One that never answered was gone before this attempt reached it, so its death is not the job's doing.
            Ending ending = hold.downstreamAnswered ? Ending.SYNTH_LOST : Ending.SYNTH_FAILED;
            end(hold, ending, synth.name() + " stopped answering", now);
        } else if (now - hold.takenAt > timing.stall()) {
            end(hold, Ending.SYNTH_FAILED, synth.name() + " gave no witness in " + timing.stall() / 1000 + " s", now);
        } else {
            sender.out().send(synth, new Synthesize(hold.order, hold.slot));
        }
    }

    @Override
    void letGo(Hold hold) {
        if (hold.stage.before(Stage.READY)) {
            releaseSynthesis(hold);
        }
        device.closeSlot(hold.id());
    }

    private void releaseSynthesis(Hold hold) {
        sender.out().send(hold.order.synth(), new Release(hold.id()));
    }

    private void batchOver(String circuit, long now) {
        if (circuit.equals(mainBatchOf)) {
            mainBatchOf = null;
            mainLaneBusy = false;
        }
        settle(now);
    }

    @Override
    void advance(long now) {
        Hold first = null;
        for (Hold hold : holds.values()) {
            if (hold.work() == WorkClass.WINNING && resident.containsKey(hold.circuit())) {
                if (hold.stage == Stage.READY) {
                    prove(List.of(hold));
                }
            } else if (hold.live() && (first == null || hold.work().compareTo(first.work()) < 0)) {
                first = hold;
            }
        }
        if (mainLaneBusy) {
            return;
        }
        if (testDue) {
            testDue = false;
            mainLaneBusy = true;
            device.test();
        } else if (first != null) {
            serve(first, now);
        }
    }

    /**
     * Parameters follow the earliest attempt of the most urgent class. So PoSt forces a switch at once, while sealing
     * that came before a switch drains first.
     */
    private void serve(Hold first, long now) {
        if (!resident.containsKey(first.circuit())) {
            mainLaneBusy = true;
            device.load(first.circuit(), first.work());
            return;
        }
        List<Hold> ready = holds.values().stream()
                .filter(hold -> hold.stage == Stage.READY && resident.containsKey(hold.circuit()))
                .sorted(Hold.BY_URGENCY)
                .toList();
        if (ready.isEmpty()) {
            return;
        }
        String circuit = ready.getFirst().circuit();
        // While a WindowPoSt is held, the next partition boundary is kept close.
        int size = first.work() == WorkClass.SEALING ? largestBatch : 1;
        List<Hold> batch = ready.stream()
                .filter(hold -> hold.circuit().equals(circuit))
                .limit(size)
                .toList();
        if (batch.size() == size || !awaitsMore(circuit, batch, now)) {
            mainLaneBusy = true;
            mainBatchOf = circuit;
            prove(batch);
        }
    }

    /**
     * Most streamed parameters cross the bus once for each batch, however small it is. So a short one waits for the
     * witnesses that are on their way, until one of its own has waited a tick.
     */
    private boolean awaitsMore(String circuit, List<Hold> batch, long now) {
        return streamed.contains(circuit)
                && batch.stream().allMatch(hold -> now - hold.readyAt < timing.tick())
                && live().stream().anyMatch(hold -> hold.circuit().equals(circuit) && hold.stage.before(Stage.READY));
    }

    private void prove(List<Hold> batch) {
        batch.forEach(hold -> hold.stage = Stage.PROVING);
        device.prove(
                batch.getFirst().circuit(),
                batch.getFirst().work(),
                batch.stream().map(Hold::id).toList());
        batch.forEach(this::tellProgress);
    }
}
