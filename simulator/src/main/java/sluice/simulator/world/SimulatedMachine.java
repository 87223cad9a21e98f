package sluice.simulator.world;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import sluice.actors.bulk.Buffers;
import sluice.actors.protocol.Message.Stopped;

/** One process, which can be killed, stopped on an order, frozen and cut off. Its actors share its buffers. */
public final class SimulatedMachine {
    /** How many ticks a parent goes on saying that its child was stopped on an order. */
    private static final int STOP_NOTICES = 60;

    public final String name;
    final World world;
    public final HostMemory memory = new HostMemory();
    /** The Coordinator that this machine takes to be the singleton. */
    @Nullable
    SimulatedNode coordinator;

    private final List<Function<SimulatedMachine, SimulatedNode>> roles;
    private final List<SimulatedNode> nodes = new ArrayList<>();
    private Buffers buffers = new Buffers("");
    private int life;
    private int actorRestarts;
    private boolean up;
    private long frozenUntil;
    private long cutUntil;
    private long unnoticedMillis;

    SimulatedMachine(World world, String name, List<Function<SimulatedMachine, SimulatedNode>> roles) {
        this.world = world;
        this.name = name;
        this.roles = roles;
    }

    public List<SimulatedNode> nodes() {
        return nodes;
    }

    Buffers buffers() {
        return buffers;
    }

    String process() {
        return name + "#" + (world.plan.bug == Bug.RESTART_IS_DEATH ? life + actorRestarts : life);
    }

    /** Its own clock, which like a real node's does not count a freeze. */
    public long now() {
        return world.agenda.now() - unnoticedMillis;
    }

    boolean connected() {
        return up && world.agenda.now() >= cutUntil;
    }

    public boolean responsive() {
        return connected() && world.agenda.now() >= frozenUntil;
    }

    void start() {
        up = true;
        buffers = new Buffers(process());
        roles.forEach(role -> nodes.add(role.apply(this)));
        nodes.forEach(SimulatedNode::start);
    }

    /** Ends the process for good. */
    public void stop() {
        up = false;
        life++;
        frozenUntil = 0;
        nodes.forEach(SimulatedNode::retire);
        nodes.clear();
    }

    /** Kills the process, and starts it again after a time. */
    public void crash(long downMillis) {
        if (up) {
            world.judge.outage(Fault.CRASH, downMillis);
            stop();
            world.agenda.after(downMillis, this::start);
        }
    }

    /** Restarts the process on an order. Its parent first says so after {@code noticeDelay}. */
    public void restartInOrder(long downMillis, long noticeDelay) {
        if (!responsive()) {
            return;
        }
        world.judge.outage(Fault.ORDERED_STOP, downMillis);
        if (world.plan.bug != Bug.STOP_IS_DEATH) {
            nodes.forEach(SimulatedNode::leaveInOrder);
            var notice = new Stopped(process());
            for (int i = 0; i < STOP_NOTICES; i++) {
                world.agenda.after(
                        noticeDelay + i * world.plan.timing().tick(), () -> world.network.toGateways(notice));
            }
        }
        stop();
        world.agenda.after(downMillis, this::start);
    }

    /** One actor throws, and goes on as a new incarnation with a fresh state machine. */
    public void restartActor(int index) {
        if (!responsive()) {
            return;
        }
        world.judge.outage(Fault.ACTOR_RESTART, 0);
        actorRestarts++;
        SimulatedNode earlier = nodes.get(index);
        if (world.plan.bug != Bug.RESTART_IS_DEATH) {
            earlier.leaveInOrder();
        }
        earlier.retire();
        SimulatedNode next = roles.get(index).apply(this);
        nodes.set(index, next);
        next.succeed(earlier);
        next.start();
    }

    public void freeze(long millis) {
        if (responsive()) {
            world.judge.outage(Fault.FREEZE, millis);
            frozenUntil = world.agenda.now() + millis;
            unnoticedMillis += Math.max(0, millis - 2 * world.plan.timing().tick());
        }
    }

    public void cutOff(long millis) {
        world.judge.outage(Fault.PARTITION, millis);
        cutUntil = Math.max(cutUntil, world.agenda.now() + millis);
    }

    /** Runs an action later, if this life lasts that long, and not while it is frozen. */
    void after(long delay, Runnable action) {
        int thisLife = life;
        world.agenda.after(delay, () -> {
            if (life != thisLife) {
                return;
            }
            if (world.agenda.now() < frozenUntil) {
                after(frozenUntil - world.agenda.now(), action);
            } else {
                action.run();
            }
        });
    }
}
