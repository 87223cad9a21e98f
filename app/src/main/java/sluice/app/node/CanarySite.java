package sluice.app.node;

import java.util.List;
import sluice.actors.protocol.Status.GpuStatus;
import sluice.app.dashboard.NodeStatus;
import sluice.gateway.canary.Canary;
import sluice.gateway.cuzk.EngineClient;

/** A serving node as its canary sees it. */
record CanarySite(Listener port, NodeStatus status) implements Canary.Site {
    @Override
    public EngineClient connect() {
        return port.connectCanary();
    }

    @Override
    public List<GpuStatus> devices() {
        return status.cluster().statuses().devices();
    }

    @Override
    public int gateways() {
        return status.cluster().gateways().size();
    }
}
