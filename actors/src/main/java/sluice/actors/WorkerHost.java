package sluice.actors;

import sluice.actors.credit.Ledger;
import sluice.actors.host.ActorHost;
import sluice.actors.model.Mode;
import sluice.actors.model.Peer;
import sluice.actors.model.Role;
import sluice.actors.protocol.ControlResult;
import sluice.actors.protocol.Message;
import sluice.actors.protocol.Message.Control;
import sluice.actors.protocol.Outbox;

/** What a GpuWorker and a SynthesisWorker have in common: a ledger, and an operator's orders. */
public abstract class WorkerHost<M extends Message> extends ActorHost<M> {
    protected WorkerHost(NodeRuntime runtime, String name, Role role, Class<M> protocol) {
        super(runtime.nameOf(name), role, protocol, runtime.timing());
    }

    protected abstract Ledger<M> ledger();

    @Override
    protected final void join(Peer self, Outbox outbox, long now) {
        ledger().join(self, outbox, now);
    }

    @Override
    protected final void receive(M message, long now) {
        ledger().receive(message, now);
    }

    @Override
    protected void tick(long now) {
        ledger().tick(now);
    }

    @Override
    protected void control(Control order, long now) {
        Mode mode = switch (order.action()) {
            case CORDON -> Mode.CORDONED;
            case DRAIN -> Mode.DRAINING;
            case RESUME -> Mode.SERVING;
            case PRELOAD, EVICT -> null;
        };
        order.replyTo()
                .tell(
                        mode == null
                                ? ControlResult.refused(name(), name() + " holds no parameters")
                                : ControlResult.done(name(), ledger().choose(mode, now)));
    }
}
