package sluice.simulator.world;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import sluice.actors.protocol.Message;
import sluice.actors.protocol.Message.ToGateway;

/** Carries messages, at most once when it behaves, and otherwise not at all, twice or late. */
public final class Network {
    private static final long LONGEST_DELAY = 4_000;

    private final World world;
    private final Map<String, SimulatedNode> nodes = new LinkedHashMap<>();
    private final List<SimulatedNode> gateways = new ArrayList<>();

    Network(World world) {
        this.world = world;
    }

    void add(SimulatedNode node) {
        nodes.put(node.self.address(), node);
        if (node instanceof GatewayNode) {
            gateways.add(node);
        }
    }

    void remove(SimulatedNode node) {
        nodes.remove(node.self.address());
        gateways.remove(node);
    }

    @Nullable
    SimulatedNode at(String address) {
        return nodes.get(address);
    }

    List<SimulatedNode> gateways() {
        return gateways;
    }

    public Collection<SimulatedNode> nodes() {
        return nodes.values();
    }

    void send(SimulatedNode from, @Nullable SimulatedNode to, Message message) {
        if (to == null || !to.equals(nodes.get(to.self.address()))) {
            return;
        }
        Plan plan = world.plan;
        if (from.machine == to.machine) {
            to.later(0, () -> to.deliver(message));
        } else if (from.machine.connected() && to.machine.connected() && !strikes(plan.loss, Fault.LOST_MESSAGE)) {
            carry(to, message);
            if (strikes(plan.repeats, Fault.REPEATED_MESSAGE)) {
                carry(to, message);
            }
        }
    }

    /** From outside the cluster's actors, as a parent process speaks for its child. */
    void toGateways(ToGateway message) {
        for (SimulatedNode gateway : gateways) {
            if (gateway.machine.connected() && !strikes(world.plan.loss, Fault.LOST_MESSAGE)) {
                carry(gateway, message);
            }
        }
    }

    private void carry(SimulatedNode to, Message message) {
        boolean late = strikes(world.plan.delays, Fault.DELAYED_MESSAGE);
        to.later(late ? world.random.nextLong(LONGEST_DELAY) : 1, () -> to.deliver(message));
    }

    private boolean strikes(double chance, Fault fault) {
        boolean struck = chance > 0 && world.agenda.now() < world.plan.calmFrom && world.random.nextDouble() < chance;
        if (struck) {
            world.judge.count(fault);
        }
        return struck;
    }
}
