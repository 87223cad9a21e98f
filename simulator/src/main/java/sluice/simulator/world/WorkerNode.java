package sluice.simulator.world;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import sluice.actors.bulk.Buffer;
import sluice.actors.credit.Ledger;
import sluice.actors.model.AttemptId;
import sluice.actors.model.Credits;
import sluice.actors.model.Mode;
import sluice.actors.model.Order;
import sluice.actors.model.WorkClass;
import sluice.actors.protocol.Message;
import sluice.actors.protocol.Message.Blame;
import sluice.actors.protocol.Message.Release;
import sluice.actors.protocol.Message.Reprieve;

/** A simulated worker's memory. It counts the buffers that exist, whatever the ledger believes. */
public abstract class WorkerNode extends SimulatedNode {
    private final Credits slots;
    private final int[] alive = new int[WorkClass.values().length];
    /** Attempts that have had a buffer here, or been released here, and so must never get one. */
    private final Set<AttemptId> spent = new HashSet<>();

    WorkerNode(SimulatedMachine machine, String actor, Credits slots) {
        super(machine, actor);
        this.slots = slots;
    }

    @Override
    public abstract Ledger<?> stateMachine();

    /** Whether it is the cause of wrong proofs. */
    public abstract boolean lies();

    public boolean setAside() {
        return stateMachine().offer().mode() == Mode.SET_ASIDE;
    }

    @Override
    boolean idle() {
        return Arrays.stream(alive).sum() == 0 && stateMachine().held().isEmpty();
    }

    @Override
    void tick() {
        if (plan.bug != Bug.NO_REPEATS
                || world.agenda.now() < 2 * plan.timing().tick()
                || !stateMachine().held().isEmpty()) {
            super.tick();
        }
    }

    @Override
    void deliver(Message message) {
        if (message instanceof Release release) {
            spent.add(release.attempt());
        }
        if (message instanceof Blame blame) {
            world.judge.blamed(this, blame.reason());
        }
        boolean ignored = (message instanceof Blame && plan.bug == Bug.NO_BLAME)
                || (message instanceof Reprieve && plan.bug == Bug.NO_REPRIEVE);
        if (!ignored) {
            super.deliver(message);
        }
    }

    /** Opens a buffer, which tells the ledger when it is freed. */
    Buffer allocate(Order order) {
        WorkClass work = order.job().work();
        if (++alive[work.ordinal()] > slots.of(work)) {
            world.judge.violation("%s holds %d %s buffers on %d credits"
                    .formatted(self.name(), alive[work.ordinal()], work, slots.of(work)));
        }
        if (!spent.add(order.attempt())) {
            world.judge.violation(self.name() + " started " + order.attempt() + " after it had ended");
        }
        return machine.buffers().open(MemorySegment.NULL, () -> {
            alive[work.ordinal()]--;
            after(0, now -> stateMachine().freed(order.attempt(), now));
        });
    }

    int buffersAlive() {
        return Arrays.stream(alive).sum();
    }
}
