package sluice.app.node;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import sluice.actors.KeyIds;
import sluice.filecoin.CircuitId;
import sluice.filecoin.circuit.Circuits;
import sluice.filecoin.circuit.ShapeCache;
import sluice.gpu.CircuitSource;
import sluice.groth16.SluiceException;
import sluice.groth16.params.ParameterFile;
import sluice.groth16.shape.Shape;
import sluice.groth16.shape.WitnessLayout;
import sluice.params.ParameterFolder;

/** Filecoin's circuits as a GpuWorker sees them, with parameters from a folder whose files may come and go. */
final class FolderCircuits implements CircuitSource {
    /** @param versions of the two files when they were checked */
    private record Checked(List<String> versions, String keyId) {}

    private final ParameterFolder folder;
    private final ShapeCache shapes;
    private final boolean allowTest;
    private final Map<CircuitId, Checked> checked = new ConcurrentHashMap<>();

    /** @param allowTest whether parameters that are not the official ones may be used */
    FolderCircuits(ParameterFolder folder, ShapeCache shapes, boolean allowTest) {
        this.folder = folder;
        this.shapes = shapes;
        this.allowTest = allowTest;
    }

    @Override
    public List<String> circuits() {
        return CircuitId.all().stream().map(CircuitId::toString).toList();
    }

    @Override
    public String keyId(String circuit) {
        return check(CircuitId.parse(circuit)).keyId();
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
    public ParameterFile parameters(String name) {
        CircuitId circuit = CircuitId.parse(name);
        check(circuit);
        return ParameterFile.open(folder.params(circuit));
    }

    /** Reading WindowPoSt's key takes seconds, so files are checked again only when they have changed. */
    private Checked check(CircuitId circuit) {
        try {
            folder.requirePresent(circuit);
            List<String> versions = List.of(versionOf(folder.params(circuit)), versionOf(folder.key(circuit)));
            Checked known = checked.get(circuit);
            if (known == null || !known.versions().equals(versions)) {
                folder.requireUsable(circuit);
                if (!allowTest) {
                    folder.requireOfficial(circuit);
                }
                known = new Checked(versions, KeyIds.of(folder.key(circuit)));
                checked.put(circuit, known);
            }
            return known;
        } catch (IOException e) {
            throw new SluiceException("cannot read the parameters of " + circuit + ": " + e, e);
        }
    }

    private static String versionOf(Path file) throws IOException {
        var attributes = Files.readAttributes(file, BasicFileAttributes.class);
        return attributes.fileKey() + " " + attributes.size() + " " + attributes.lastModifiedTime();
    }
}
