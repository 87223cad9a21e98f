package sluice.app.params;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import sluice.app.cli.Advice;
import sluice.app.config.Settings;
import sluice.filecoin.CircuitId;
import sluice.filecoin.OfficialFile;
import sluice.groth16.SluiceException;
import sluice.params.Inventory;
import sluice.params.ParameterFolder;

@Command(
        name = "check",
        description = "Compares files with the official digests; by default, every file that is there.")
final class CheckCommand extends FolderCommand {
    @Option(names = "--again", description = "Also read the files that have not changed since their last check.")
    private boolean again;

    @Override
    void run(Inventory inventory, Settings settings) throws IOException {
        ParameterFolder folder = inventory.folder();
        List<OfficialFile> files = selection.files().stream()
                .filter(file -> !selection.isEmpty() || Files.exists(folder.resolve(file)))
                .toList();
        if (files.isEmpty()) {
            throw new SluiceException("there are no parameter files in " + folder.path());
        }
        List<CircuitId> bad = new ArrayList<>();
        for (OfficialFile file : files) {
            if (inventory.check(file, again, progress()) != Inventory.State.OFFICIAL) {
                bad.add(file.circuit());
            }
        }
        print(inventory, files);
        if (!bad.isEmpty()) {
            throw new SluiceException("%d of %d files are not the official ones; to get those, run: %s"
                    .formatted(bad.size(), files.size(), Advice.fetch(folder, bad)));
        }
    }
}
