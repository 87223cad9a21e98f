package sluice.app.params;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import sluice.app.config.Settings;
import sluice.filecoin.OfficialFile;
import sluice.groth16.SluiceException;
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
        int bad = 0;
        for (OfficialFile file : files) {
            if (inventory.check(file, again, progress()) != Inventory.State.OFFICIAL) {
                bad++;
            }
        }
        inventory.print(files, format, out());
        if (bad > 0) {
            throw new SluiceException(
                    bad + " of " + files.size() + " files are not the official ones: 'sluice params fetch' gets those");
        }
    }
}
