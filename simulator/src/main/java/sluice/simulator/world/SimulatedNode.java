package sluice.simulator.world;

import java.util.function.LongConsumer;
import sluice.actors.model.AttemptId;
import sluice.actors.model.Epoch;
import sluice.actors.model.JobSpec;
import sluice.actors.model.Peer;
import sluice.actors.model.WorkClass;
import sluice.actors.protocol.Message;
import sluice.actors.protocol.Message.Announce;
import sluice.actors.protocol.Message.Assign;
import sluice.actors.protocol.Message.Reserve;
import sluice.actors.protocol.Message.ToCoordinator;
import sluice.actors.protocol.Message.ToGateway;
import sluice.actors.protocol.Outbox;
import sluice.actors.protocol.StateMachine;

/** One life of one actor: a real state machine, in a host that stands in for its mailbox, threads and memory. */
public abstract class SimulatedNode implements Outbox {
    public final SimulatedMachine machine;
    final World world;
    final Plan plan;
    public final Peer self;

    /** The highest epoch that has been delivered here, kept apart from the state machine's own idea of it. */
    private Epoch highest = Epoch.NONE;

    private boolean handlingStaleOrder;
    private boolean retired;

    SimulatedNode(SimulatedMachine machine, String actor) {
        this.machine = machine;
        this.world = machine.world;
        this.plan = world.plan;
        String process = machine.process();
        this.self = new Peer(machine.name + "/" + actor, process, world.nextIncarnation(), process + "/" + actor);
    }

    public abstract StateMachine<?> stateMachine();

    /** Hands a message to the state machine. One that is not of its protocol throws. */
    abstract void receive(Message message, long now);

    /** Whether it holds no credit and no buffer. */
    abstract boolean idle();

    /** Called once it has joined. */
    abstract void begin();

    void start() {
        world.network.add(this);
        stateMachine().join(self, this, machine.now());
        begin();
        later(world.random.nextLong(plan.timing().tick()), this::tickAndRepeat);
    }

    /** Called before it ends on an order, or restarts. */
    void leaveInOrder() {}

    /** Called before it starts in the place of an actor that has thrown. */
    void succeed(SimulatedNode earlier) {}

    /** Ends this life. What was on its way to it is lost. */
    void retire() {
        retired = true;
        world.network.remove(this);
    }

    /** Runs an action later, if this life lasts that long. */
    void later(long delay, Runnable action) {
        machine.after(delay, () -> {
            if (!retired) {
                action.run();
            }
        });
    }

    void tick() {
        stateMachine().tick(machine.now());
    }

    void deliver(Message message) {
        world.trace(self, message);
        Epoch epoch = switch (message) {
            case Announce announce -> announce.epoch();
            case Assign assign -> assign.epoch();
            case Reserve reserve -> reserve.epoch();
            default -> highest;
        };
        handlingStaleOrder = highest.after(epoch);
        if (!handlingStaleOrder) {
            highest = epoch;
        }
        receive(handlingStaleOrder && plan.bug == Bug.STALE_EPOCH ? backdated(message) : message, machine.now());
        handlingStaleOrder = false;
    }

    /** Called as work begins, to check that no deposed Coordinator ordered it. */
    void requireCurrentEpoch(JobSpec job, AttemptId attempt) {
        if (handlingStaleOrder && job.work() != WorkClass.WINNING) {
            world.judge.violation(self.name() + " obeyed a stale epoch, for " + attempt);
        }
    }

    /** Gives the state machine some news after a time. */
    void after(long delay, LongConsumer news) {
        later(delay, () -> news.accept(machine.now()));
    }

    @Override
    public void send(String address, Message message) {
        world.network.send(this, world.network.at(address), message);
    }

    @Override
    public void toCoordinator(ToCoordinator message) {
        world.network.send(this, machine.coordinator, message);
    }

    @Override
    public void toGateways(ToGateway message) {
        world.network.gateways().forEach(gateway -> world.network.send(this, gateway, message));
    }

    private Message backdated(Message message) {
        return switch (message) {
            case Assign assign -> new Assign(highest, assign.attempt(), assign.gpu(), assign.synth());
            case Reserve reserve -> new Reserve(highest, reserve.order());
            default -> message;
        };
    }

    private void tickAndRepeat() {
        tick();
        later(plan.timing().tick(), this::tickAndRepeat);
    }
}
