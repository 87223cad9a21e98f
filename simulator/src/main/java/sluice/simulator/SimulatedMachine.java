package sluice.simulator;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import sluice.actors.bulk.Buffers;

/** One process, which can be killed and restarted, frozen and cut off. Its actors share its buffers. */
final class SimulatedMachine {
    final String name;
    final World world;
    /** The Coordinator that this machine takes to be the singleton. */
    @Nullable
    SimulatedNode coordinator;

    private final List<Function<SimulatedMachine, SimulatedNode>> roles;
    private final List<SimulatedNode> nodes = new ArrayList<>();
    private Buffers buffers = new Buffers("");
    private int life;
    private boolean up;
    private long frozenUntil;
    private long cutUntil;
    private long unnoticedMillis;

    SimulatedMachine(World world, String name, List<Function<SimulatedMachine, SimulatedNode>> roles) {
        this.world = world;
        this.name = name;
        this.roles = roles;
    }

    List<SimulatedNode> nodes() {
        return nodes;
    }

    Buffers buffers() {
        return buffers;
    }

    String process() {
        return name + "#" + life;
    }

    /** Its own clock, which like a real node's does not count a freeze. */
    long now() {
        return world.agenda.now() - unnoticedMillis;
    }

    boolean connected() {
        return up && world.agenda.now() >= cutUntil;
    }

    boolean responsive() {
        return connected() && world.agenda.now() >= frozenUntil;
    }

    void start() {
        up = true;
        buffers = new Buffers(process());
        roles.forEach(role -> nodes.add(role.apply(this)));
        nodes.forEach(SimulatedNode::start);
    }

    /** Ends the process for good. */
    void stop() {
        up = false;
        life++;
        frozenUntil = 0;
        nodes.forEach(world.network::remove);
        nodes.clear();
    }

    /** Kills the process, and starts it again after a time. */
    void crash(long downMillis) {
        if (up) {
            world.judge.outage(Fault.CRASH, downMillis);
            stop();
            world.agenda.after(downMillis, this::start);
        }
    }

    void freeze(long millis) {
        if (responsive()) {
            world.judge.outage(Fault.FREEZE, millis);
            frozenUntil = world.agenda.now() + millis;
            unnoticedMillis += Math.max(0, millis - 2 * world.plan.timing().tick());
        }
    }

    void cutOff(long millis) {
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
