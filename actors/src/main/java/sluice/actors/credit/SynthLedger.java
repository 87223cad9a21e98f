package sluice.actors.credit;

import java.util.ArrayList;
import java.util.List;
import sluice.actors.model.AttemptId;
import sluice.actors.model.BufferRef;
import sluice.actors.model.Order;
import sluice.actors.model.Peer;
import sluice.actors.model.Role;
import sluice.actors.model.Stage;
import sluice.actors.model.Timing;
import sluice.actors.model.WorkClass;
import sluice.actors.protocol.Message.Synthesize;
import sluice.actors.protocol.Message.Synthesized;
import sluice.actors.protocol.Message.ToSynthesisWorker;
import sluice.actors.protocol.Message.ToWorker;

/**
 * The synthesis side of the protocol. A credit returns when the GPU node has accepted the witness, not when it has been
 * computed, so finished witnesses cannot pile up.
 */
public final class SynthLedger extends Ledger<ToSynthesisWorker> {
    /** The work that the ledger orders. No method blocks or calls back before it returns. */
    public interface Effects {
        /** Takes a buffer and computes the witness. Answered by {@link #synthesized} or {@link #failed}. */
        void synthesize(Order order, BufferRef gpuSlot);

        /** Gives up the attempt's buffer, if it has one. Answered by {@link #freed}. */
        void discard(AttemptId attempt);
    }

    private final int threads;
    private final Effects effects;

    /** At most {@code threads} sealing witnesses are computed at once. PoSt starts at once, on threads of its own. */
    public SynthLedger(Timing timing, int threads, Effects effects) {
        super(Role.SYNTH, false, timing);
        this.threads = threads;
        this.effects = effects;
    }

    public void synthesized(AttemptId attempt, BufferRef witness, long millis, long now) {
        Hold hold = live(attempt);
        if (hold != null) {
            hold.running = false;
            hold.stage = Stage.TRANSFERRING;
            hold.witness = new Synthesized(attempt, witness, millis);
            measure(hold.circuit(), millis);
            remind(hold, now);
        }
        settle(now);
    }

    @Override
    Peer upstream(Order order) {
        return order.gpu();
    }

    @Override
    void handle(ToSynthesisWorker message, long now) {
        switch (message) {
            case Synthesize(Order order, BufferRef slot) -> synthesize(order, slot, now);
            case ToWorker shared -> handleShared(shared, now);
        }
    }

    private void synthesize(Order order, BufferRef slot, long now) {
        if (answerRepeat(order, now)) {
            return;
        }
        if (offer().synthesizes(order.job().circuit(), sender.self().beside(order.gpu()))) {
            objection(order).ifPresentOrElse(why -> refuse(order, why, now), () -> take(order, slot, now));
        } else {
            refuse(order, "has no buffer for " + order.job().circuit(), now);
        }
    }

    @Override
    void remind(Hold hold, long now) {
        if (hold.witness != null) {
            sender.out().send(hold.order.gpu(), hold.witness);
        }
    }

    @Override
    void letGo(Hold hold) {
        effects.discard(hold.id());
    }

    @Override
    void advance(long now) {
        List<Hold> waiting = new ArrayList<>();
        int busy = 0;
        for (Hold hold : holds.values()) {
            if (hold.running) {
                busy += hold.work() == WorkClass.SEALING ? 1 : 0;
            } else if (hold.stage == Stage.SYNTHESIZING) {
                waiting.add(hold);
            }
        }
        waiting.sort(Hold.BY_URGENCY);
        for (Hold hold : waiting) {
            if (hold.work() != WorkClass.SEALING || busy++ < threads) {
                hold.running = true;
                effects.synthesize(hold.order, hold.slot);
            }
        }
    }
}
