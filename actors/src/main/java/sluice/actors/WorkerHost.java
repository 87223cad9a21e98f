package sluice.actors;

import sluice.actors.credit.Ledger;
import sluice.actors.host.ActorHost;
import sluice.actors.model.Mode;
import sluice.actors.model.Role;
import sluice.actors.protocol.ControlResult;
import sluice.actors.protocol.Message.Control;

/** What a GPU node and a synthesis worker have in common: a ledger, and an operator's orders. */
public abstract class WorkerHost extends ActorHost {
    protected WorkerHost(NodeRuntime runtime, String name, Role role) {
        super(runtime.nameOf(name), role, runtime.timing());
    }

    @Override
    protected abstract Ledger party();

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
                                : ControlResult.done(name(), party().choose(mode, "", now)));
    }
}
