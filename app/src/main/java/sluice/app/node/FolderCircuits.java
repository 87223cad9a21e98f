package sluice.app.node;

import java.util.List;
import sluice.actors.model.WorkClass;
import sluice.filecoin.CircuitId;
import sluice.filecoin.circuit.Circuits;
import sluice.filecoin.circuit.ShapeCache;
import sluice.gateway.jobs.JobInfo;
import sluice.gpu.CircuitSource;
import sluice.groth16.params.ParameterFile;
import sluice.groth16.shape.Shape;
import sluice.groth16.shape.WitnessLayout;
import sluice.params.ParameterStore;

/** Filecoin's circuits as a GpuWorker sees them. */
record FolderCircuits(ParameterStore store, ShapeCache shapes) implements CircuitSource {
    @Override
    public List<String> circuits() {
        return CircuitId.all().stream().map(CircuitId::toString).toList();
    }

    @Override
    public WorkClass work(String circuit) {
        return JobInfo.workOf(CircuitId.parse(circuit).kind());
    }

    @Override
    public String keyId(String circuit) {
        return store.proverKey(CircuitId.parse(circuit)).id();
    }

    @Override
    public WitnessLayout layout(String circuit) {
        return Circuits.layout(CircuitId.parse(circuit));
    }

    @Override
    public Shape shape(String circuit) {
        return shapes.get(CircuitId.parse(circuit));
    }

    @Override
    public ParameterFile parameters(String circuit) {
        return store.open(CircuitId.parse(circuit));
    }
}
