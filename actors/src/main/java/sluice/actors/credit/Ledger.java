package sluice.actors.credit;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import sluice.actors.model.AttemptId;
import sluice.actors.model.BufferRef;
import sluice.actors.model.Ending;
import sluice.actors.model.Held;
import sluice.actors.model.Mode;
import sluice.actors.model.Offer;
import sluice.actors.model.Order;
import sluice.actors.model.Peer;
import sluice.actors.model.Role;
import sluice.actors.model.Stage;
import sluice.actors.model.Timing;
import sluice.actors.model.WorkClass;
import sluice.actors.protocol.Message;
import sluice.actors.protocol.Message.Announce;
import sluice.actors.protocol.Message.Blame;
import sluice.actors.protocol.Message.Ended;
import sluice.actors.protocol.Message.Presence;
import sluice.actors.protocol.Message.Progress;
import sluice.actors.protocol.Message.Release;
import sluice.actors.protocol.Message.Reprieve;
import sluice.actors.protocol.Message.ToWorker;
import sluice.actors.protocol.Message.WorkerReport;
import sluice.actors.protocol.Outbox;
import sluice.actors.protocol.Sender;
import sluice.actors.protocol.StateMachine;

/**
 * The credits of one worker. It enforces them itself and answers at once, so no Coordinator can overrun it.
 *
 * <p>An attempt holds its credit from the moment it is taken until the worker says that its buffer is {@link #freed},
 * which may be well after the attempt has ended.
 */
public abstract sealed class Ledger<M extends Message> implements StateMachine<M> permits GpuLedger, SynthLedger {
    final Timing timing;
    final Sender sender = new Sender();
    /** In order of arrival. */
    final Map<AttemptId, Hold> holds = new LinkedHashMap<>();

    final Tombstones tombstones = new Tombstones();
    /** The circuits that are loaded. Synthesis has none. */
    final Map<String, WorkClass> resident = new HashMap<>();

    final Map<String, Long> loadMillis = new HashMap<>();
    /** Whether a report is due. */
    boolean changed;

    private final Role role;
    private final boolean hedge;
    private final Map<String, Long> millis = new HashMap<>();
    private Offer equipment = Offer.STARTING;
    private Mode chosen = Mode.SERVING;
    /** Why it is set aside, or empty. */
    private String blame = "";

    private @Nullable AttemptId lastBlamedFor;
    private Offer announced = Offer.STARTING;

    Ledger(Role role, boolean hedge, Timing timing) {
        this.role = role;
        this.hedge = hedge;
        this.timing = timing;
    }

    @Override
    public void join(Peer self, Outbox outbox, long now) {
        sender.join(self, outbox);
        live().forEach(hold -> end(hold, Ending.EXPIRED, self.name() + " left the cluster and joined again", now));
        tick(now);
    }

    @Override
    public void receive(M message, long now) {
        handle(message, now);
        settle(now);
    }

    @Override
    public void tick(long now) {
        tombstones.forgetUpTo(now - timing.tombstone());
        for (Hold hold : live()) {
            if (now - hold.upstreamHeardAt > timing.silence()) {
                end(
                        hold,
                        Ending.EXPIRED,
                        name() + " heard nothing from " + upstream(hold.order).name(),
                        now);
            } else {
                remind(hold, now);
            }
        }
        changed = true;
        announce();
        settle(now);
    }

    /** Says what the worker has slots and parameters for. With the mode {@code STARTING} it takes nothing. */
    public void equip(Offer newEquipment, long now) {
        equipment = newEquipment;
        changed = true;
        settle(now);
    }

    /** Cordons, drains or resumes the worker. Only resuming ends a blame. Returns whether that changed anything. */
    public boolean choose(Mode mode, long now) {
        boolean resumed = mode == Mode.SERVING && !blame.isEmpty();
        boolean different = chosen != mode || resumed;
        chosen = mode;
        blame = resumed ? "" : blame;
        changed = true;
        settle(now);
        return different;
    }

    /** Keeps what an operator or a gateway had decided about the worker, whose actor has restarted with this ledger. */
    public void succeed(Ledger<M> earlier) {
        chosen = earlier.chosen;
        blame = earlier.blame;
        lastBlamedFor = earlier.lastBlamedFor;
    }

    /** Ends an attempt whose work has failed, unless it is over already. */
    public void failed(AttemptId attempt, Ending ending, String reason, long now) {
        live(List.of(attempt)).forEach(hold -> end(hold, ending, reason, now));
        settle(now);
    }

    /** No thread uses this attempt's buffer any more, so its credit returns. */
    public void freed(AttemptId attempt, long now) {
        changed |= holds.remove(attempt) != null;
        settle(now);
    }

    public Offer offer() {
        Offer offer = equipment.in(mode(), blame);
        return hedge ? offer.asHedge() : offer;
    }

    public List<Held> held() {
        return holds.values().stream().map(Hold::describe).toList();
    }

    /** The actor that gave the order, and that holds the lease on its credit. */
    abstract Peer upstream(Order order);

    abstract void handle(M message, long now);

    /** Repeats whatever has not been answered. */
    abstract void remind(Hold hold, long now);

    /** Stops all work on a hold, and gives up its buffer. */
    abstract void letGo(Hold hold);

    /** Starts whatever can start. */
    abstract void advance(long now);

    void handleShared(ToWorker message, long now) {
        switch (message) {
            case Announce announce -> changed |= sender.learn(announce.epoch());
            case Release release -> release(release.attempt(), now);
            case Blame(AttemptId attempt, String reason) -> {
                // A repeat must not undo an operator's resume.
                if (!attempt.equals(lastBlamedFor)) {
                    lastBlamedFor = attempt;
                    blame = reason;
                    changed = true;
                }
            }
            case Reprieve _ -> {
                blame = "";
                changed = true;
            }
        }
    }

    String name() {
        return sender.self().name();
    }

    List<Hold> live() {
        return holds.values().stream().filter(Hold::live).toList();
    }

    List<Hold> live(List<AttemptId> attempts) {
        return attempts.stream().map(this::live).filter(Objects::nonNull).toList();
    }

    @Nullable
    Hold live(AttemptId attempt) {
        Hold hold = holds.get(attempt);
        return hold != null && hold.live() ? hold : null;
    }

    /** Answers an order that has been seen before, renewing its lease. Returns false for a new one. */
    boolean answerRepeat(Order order, long now) {
        Message answer = tombstones.answer(order.attempt());
        Hold hold = holds.get(order.attempt());
        if (answer != null) {
            sender.out().send(upstream(order), answer);
        } else if (hold != null) {
            hold.upstreamHeardAt = now;
            tellProgress(hold);
        }
        return answer != null || hold != null;
    }

    /** Why a new order cannot be taken, if it cannot. */
    Optional<String> objection(Order order) {
        Offer offer = offer();
        WorkClass work = order.job().work();
        if (!offer.mode().takes(work)) {
            return Optional.of("takes no work while " + offer.mode());
        }
        int used = 0;
        boolean crowded = false;
        for (Hold hold : holds.values()) {
            used += hold.work() == work ? 1 : 0;
            crowded |= hold.work() != WorkClass.WINNING && !order.mayShareWith(hold.order);
        }
        if (crowded && work != WorkClass.WINNING) {
            return Optional.of("is not free for a job that must run alone");
        }
        return used < offer.slots().of(work) ? Optional.empty() : Optional.of("has no free slot");
    }

    void refuse(Order order, String objection, long now) {
        var answer = new Ended(order.attempt(), Ending.REFUSED, name() + " " + objection);
        tombstones.lay(order.attempt(), answer, now);
        // The report goes first, so that the Coordinator does not choose this worker again on its old picture.
        report();
        sender.out().send(upstream(order), answer);
    }

    Hold take(Order order, BufferRef slot, long now) {
        var hold = new Hold(order, slot, now);
        holds.put(order.attempt(), hold);
        changed = true;
        tellProgress(hold);
        return hold;
    }

    void tellProgress(Hold hold) {
        sender.out().send(upstream(hold.order), new Progress(hold.id(), hold.stage));
    }

    void end(Hold hold, Ending ending, String why, long now) {
        finish(hold, new Ended(hold.id(), ending, why), now);
    }

    void finish(Hold hold, Message answer, long now) {
        retire(hold, answer, now);
        sender.out().send(upstream(hold.order), answer);
    }

    /** Folds a partition's time into a moving average. */
    void measure(String circuit, long sample) {
        millis.merge(circuit, Math.max(sample, 1), (average, latest) -> (3 * average + latest) / 4);
    }

    /** Ends every event: starts what can start, and reports if anything changed. */
    public void settle(long now) {
        advance(now);
        if (changed) {
            if (!offer().equals(announced)) {
                announce();
            }
            report();
        }
    }

    private Mode mode() {
        if (chosen == Mode.DRAINING) {
            return holds.isEmpty() ? Mode.DRAINED : Mode.DRAINING;
        }
        if (!blame.isEmpty()) {
            return Mode.SET_ASIDE;
        }
        return equipment.mode() == Mode.STARTING ? Mode.STARTING : chosen;
    }

    private void release(AttemptId attempt, long now) {
        var answer = new Ended(attempt, Ending.CANCELLED, "");
        Hold hold = live(attempt);
        if (hold == null) {
            tombstones.lay(attempt, answer, now);
        } else {
            retire(hold, answer, now);
        }
    }

    private void retire(Hold hold, Message answer, long now) {
        tombstones.lay(hold.id(), answer, now);
        letGo(hold);
        hold.stage = Stage.RELEASING;
    }

    private void announce() {
        announced = offer();
        sender.out().toGateways(new Presence(sender.self(), role, sender.nextSequence(), announced));
    }

    private void report() {
        changed = false;
        sender.out()
                .toCoordinator(new WorkerReport(
                        sender.self(),
                        role,
                        sender.nextSequence(),
                        sender.epoch(),
                        offer().forScheduling(),
                        held(),
                        Map.copyOf(resident),
                        Map.copyOf(millis),
                        Map.copyOf(loadMillis)));
    }
}
