package sluice.app.params;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Option;
import sluice.filecoin.CircuitId;
import sluice.filecoin.OfficialFile;
import sluice.filecoin.SectorSize;

/** The flags that pick circuits, by name or by sector size. */
final class CircuitSelection {
    @Option(names = "--circuit", paramLabel = "ID", split = ",", description = "Such as porep-32g.")
    private List<CircuitId> circuits = new ArrayList<>();

    @Option(
            names = "--sector-size",
            paramLabel = "SIZE",
            split = ",",
            description = "All four circuits of a size, such as 32GiB.")
    private List<SectorSize> sizes = new ArrayList<>();

    boolean isEmpty() {
        return circuits.isEmpty() && sizes.isEmpty();
    }

    /** The two files of each picked circuit, or of every circuit if none was picked. */
    List<OfficialFile> files() {
        return CircuitId.all().stream()
                .filter(circuit -> isEmpty() || circuits.contains(circuit) || sizes.contains(circuit.size()))
                .flatMap(circuit -> Stream.of(circuit.verifyingKeyFile(), circuit.paramsFile()))
                .toList();
    }
}
