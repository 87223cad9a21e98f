package sluice.simulator.world;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import sluice.actors.bulk.Buffer;
import sluice.actors.credit.Ledger;
import sluice.actors.credit.SynthLedger;
import sluice.actors.model.AttemptId;
import sluice.actors.model.BufferRef;
import sluice.actors.model.Order;
import sluice.actors.model.Role;
import sluice.actors.model.WorkClass;
import sluice.actors.protocol.Message;
import sluice.actors.protocol.Message.Release;
import sluice.actors.protocol.Message.ToSynthesisWorker;

/** A real {@link SynthLedger}, with time in place of threads. */
final class SynthNode extends WorkerNode implements SynthLedger.Effects {
    private final SynthLedger ledger;
    private final boolean localOnly;
    private final Map<AttemptId, Buffer> buffers = new HashMap<>();
    private boolean releasingEarly;

    SynthNode(SimulatedMachine machine, boolean localOnly) {
        super(machine, "synth", machine.world.plan.synthSlots);
        this.localOnly = localOnly;
        this.ledger = new SynthLedger(plan.workerTiming(), plan.synthThreads, this);
    }

    @Override
    public Ledger<ToSynthesisWorker> stateMachine() {
        return ledger;
    }

    @Override
    void receive(Message message, long now) {
        ledger.receive((ToSynthesisWorker) message, now);
    }

    @Override
    void begin() {
        ledger.equip(Plan.offer(plan.synthSlots, localOnly), machine.now());
    }

    @Override
    void succeed(SimulatedNode earlier) {
        ledger.succeed(((SynthNode) earlier).ledger);
    }

    @Override
    public boolean lies() {
        return machine.memory.lies();
    }

    @Override
    void deliver(Message message) {
        if (plan.bug == Bug.EARLY_CREDIT && message instanceof Release release) {
            Optional.ofNullable(buffers.remove(release.attempt())).ifPresent(Buffer::retire);
        }
        super.deliver(message);
    }

    /** Whether a GPU node could pull this attempt's witness. */
    boolean serves(AttemptId attempt) {
        return machine.responsive() && buffers.containsKey(attempt);
    }

    @Override
    public void synthesize(Order order, BufferRef gpuSlot) {
        world.judge.synthesisStarts(order, gpuSlot);
        Buffer own = allocate(order);
        buffers.put(order.attempt(), own);
        boolean direct = machine.buffers().local(gpuSlot);
        List<Buffer.Loan> loans = Stream.of(
                        own.borrow(), direct ? machine.buffers().borrow(gpuSlot.id()) : null)
                .filter(Objects::nonNull)
                .toList();
        long millis = world.about(order.job().work() == WorkClass.WINNING ? plan.winning : plan.synthesis);
        world.meters.synthesis.add(millis);
        // Its thread lets go even if its actor has restarted meanwhile.
        machine.after(millis, () -> loans.forEach(Buffer.Loan::close));
        after(millis, now -> {
            if (world.judge.kills(order.attempt().job(), Role.SYNTH)) {
                machine.crash(plan.restart);
                return;
            }
            world.judge.synthesized(order.attempt(), !machine.memory.spoilsNext(world.random));
            ledger.synthesized(order.attempt(), direct ? gpuSlot : own.ref(), millis, now);
            if (plan.bug == Bug.EARLY_CREDIT) {
                releasingEarly = true;
                ledger.receive(new Release(order.attempt()), now);
                releasingEarly = false;
            }
        });
    }

    @Override
    public void discard(AttemptId attempt) {
        Buffer buffer = releasingEarly ? null : buffers.remove(attempt);
        if (buffer == null) {
            after(0, now -> ledger.freed(attempt, now));
        } else {
            buffer.retire();
        }
    }
}
