package sluice.app.params;

import java.io.IOException;
import picocli.CommandLine.Command;
import sluice.app.config.Settings;
import sluice.params.Inventory;

@Command(name = "list", description = "Shows which files are there, and what the last check found.")
final class ListCommand extends FolderCommand {
    @Override
    void run(Inventory inventory, Settings settings) throws IOException {
        print(inventory, selection.files());
    }
}
