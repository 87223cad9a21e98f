package sluice.app.cli;

import java.util.Collection;
import java.util.stream.Collectors;
import sluice.filecoin.CircuitId;
import sluice.params.ParameterFolder;

/** Commands that a message tells the user to run. */
public final class Advice {
    private Advice() {}

    /** One that {@code params fetch} will accept: it names circuits, and never a folder of test parameters. */
    public static String fetch(ParameterFolder folder, Collection<CircuitId> circuits) {
        String ids = circuits.stream().map(CircuitId::toString).distinct().collect(Collectors.joining(","));
        return "sluice params fetch " + (ids.isEmpty() ? "--sector-size 32GiB" : "--circuit " + ids) + " --dir "
                + (folder.anyGeneratedFile().isPresent()
                        ? "ANOTHER-FOLDER (this one holds test parameters)"
                        : RequestOptions.quoted(folder.path().toString()));
    }
}
