package sluice.app.cluster;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import sluice.actors.protocol.ControlResult;
import sluice.actors.protocol.Status.GpuStatus;
import sluice.filecoin.CircuitId;
import sluice.gateway.cuzk.ProverPool;
import sluice.telemetry.admin.Administration;

/** The cluster's {@link Administration}, as the cuzk door needs it. */
public record ClusterProvers(Administration administration) implements ProverPool {
    @Override
    public CompletableFuture<List<GpuStatus>> devices() {
        return administration.devices();
    }

    @Override
    public CompletableFuture<List<ControlResult>> setLoaded(CircuitId circuit, boolean loaded) {
        return administration.order(
                loaded ? Administration.Verb.PRELOAD : Administration.Verb.EVICT,
                "",
                circuit.toString(),
                "a cuzk client");
    }
}
