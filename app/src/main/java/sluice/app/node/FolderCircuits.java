package sluice.app.node;

import java.util.List;
import sluice.actors.model.WorkClass;
import sluice.app.config.Settings;
import sluice.filecoin.CircuitId;
import sluice.filecoin.circuit.Circuits;
import sluice.filecoin.circuit.ShapeCache;
import sluice.gateway.jobs.JobInfo;
import sluice.gpu.CircuitSource;
import sluice.groth16.FileVersion;
import sluice.groth16.params.ParameterFile;
import sluice.groth16.shape.Shape;
import sluice.groth16.shape.WitnessLayout;
import sluice.params.ParameterStore;

/** Filecoin's circuits as a GpuWorker sees them. */
public record FolderCircuits(ParameterStore store, ShapeCache shapes) implements CircuitSource {
    public static FolderCircuits of(Settings settings, ParameterStore store) {
        return new FolderCircuits(store, new ShapeCache(settings.shapeDir()));
    }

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
    public String version(String circuit) {
        return FileVersion.describe(store.folder().params(CircuitId.parse(circuit)));
    }

    @Override
    public String preparedVersion(String circuit) {
        return FileVersion.describe(store.folder().prepared(CircuitId.parse(circuit)));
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
    public Shape passingShape(String circuit) {
        return shapes.withoutKeeping(CircuitId.parse(circuit));
    }

    @Override
    public ParameterFile parameters(String circuit) {
        return store.open(CircuitId.parse(circuit));
    }
}
