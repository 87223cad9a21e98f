package sluice.gateway.cuzk;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import sluice.actors.protocol.ControlResult;
import sluice.actors.protocol.Status.GpuStatus;
import sluice.filecoin.CircuitId;

/** What cuzk's calls need of the cluster's provers. No method blocks. */
public interface ProverPool {
    /** For a door with no prover behind it. */
    ProverPool NONE = new ProverPool() {
        @Override
        public CompletableFuture<List<GpuStatus>> devices() {
            return CompletableFuture.completedFuture(List.of());
        }

        @Override
        public CompletableFuture<List<ControlResult>> setLoaded(CircuitId circuit, boolean loaded) {
            return CompletableFuture.completedFuture(List.of());
        }
    };

    /** Those that answer, as they are after every order that has been carried out. */
    CompletableFuture<List<GpuStatus>> devices();

    /** Loads or evicts a circuit's parameters on every device, each of which gives a result. */
    CompletableFuture<List<ControlResult>> setLoaded(CircuitId circuit, boolean loaded);
}
