package sluice.simulator.world;

import java.util.ArrayList;
import java.util.List;
import sluice.actors.protocol.Message;
import sluice.actors.protocol.Message.ToCoordinator;
import sluice.actors.protocol.StateMachine;
import sluice.actors.protocol.Status.CoordinatorStatus;
import sluice.actors.scheduler.Scheduler;

/** A real {@link Scheduler}. Its messages are held until it returns, so that only its own work is timed. */
final class CoordinatorNode extends SimulatedNode {
    private final Scheduler scheduler;
    private final List<Runnable> unsent = new ArrayList<>();

    CoordinatorNode(SimulatedMachine machine) {
        super(machine, "coordinator");
        this.scheduler = new Scheduler(plan.timing(), plan.bug == Bug.NO_TENURE ? 0 : Scheduler.LOADS_PER_TENURE);
    }

    @Override
    public StateMachine<ToCoordinator> stateMachine() {
        return scheduler;
    }

    @Override
    void receive(Message message, long now) {
        scheduler.receive((ToCoordinator) message, now);
    }

    @Override
    void begin() {}

    @Override
    boolean idle() {
        CoordinatorStatus status = scheduler.status(machine.now());
        return status.waiting().isEmpty()
                && status.workers().stream().allMatch(worker -> worker.claimed().total() == 0);
    }

    @Override
    void tick() {
        step(super::tick);
    }

    @Override
    void deliver(Message message) {
        world.meters.reports.add(1);
        step(() -> super.deliver(message));
    }

    @Override
    public void send(String address, Message message) {
        unsent.add(() -> super.send(address, message));
    }

    private void step(Runnable event) {
        world.meters.timeScheduler(event);
        unsent.forEach(Runnable::run);
        unsent.clear();
    }
}
