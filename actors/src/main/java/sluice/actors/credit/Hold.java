package sluice.actors.credit;

import java.util.Comparator;
import org.jspecify.annotations.Nullable;
import sluice.actors.model.AttemptId;
import sluice.actors.model.BufferRef;
import sluice.actors.model.Held;
import sluice.actors.model.JobSpec;
import sluice.actors.model.Order;
import sluice.actors.model.Stage;
import sluice.actors.model.WorkClass;
import sluice.actors.protocol.Message.Synthesized;

/** An attempt in a worker's slot. */
final class Hold {
    static final Comparator<Hold> BY_URGENCY = Comparator.<Hold, JobSpec>comparing(
                    hold -> hold.order.job(), JobSpec.BY_URGENCY)
            .thenComparingInt(hold -> hold.id().partition());

    final Order order;
    /** The GPU slot that the witness goes to. */
    final BufferRef slot;

    final long takenAt;
    Stage stage = Stage.SYNTHESIZING;
    long upstreamHeardAt;
    long downstreamHeardAt;
    boolean downstreamAnswered;
    /** Whether a thread is at work on it. */
    boolean running;
    /** Null until synthesis is done. */
    @Nullable
    Synthesized witness;

    long transferMillis;
    /** When its witness was first whole in the GPU slot. */
    long readyAt;

    Hold(Order order, BufferRef slot, long now) {
        this.order = order;
        this.slot = slot;
        this.takenAt = now;
        this.upstreamHeardAt = now;
        this.downstreamHeardAt = now;
    }

    void heardDownstream(long now) {
        downstreamHeardAt = now;
        downstreamAnswered = true;
    }

    AttemptId id() {
        return order.attempt();
    }

    String circuit() {
        return order.job().circuit();
    }

    WorkClass work() {
        return order.job().work();
    }

    boolean live() {
        return stage != Stage.RELEASING;
    }

    Held describe() {
        return new Held(id(), circuit(), work(), stage, order.alone());
    }
}
