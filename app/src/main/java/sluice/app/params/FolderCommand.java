package sluice.app.params;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Mixin;
import sluice.app.cli.BaseCommand;
import sluice.app.cli.Report;
import sluice.app.cli.ReportOptions;
import sluice.app.cli.Sizes;
import sluice.app.cli.Table;
import sluice.app.config.Settings;
import sluice.app.config.SettingsOptions;
import sluice.filecoin.OfficialFile;
import sluice.params.Digests;
import sluice.params.Inventory;
import sluice.params.Inventory.State;
import sluice.params.ParameterFolder;

/** A command about some of the official files in the parameter folder. */
abstract class FolderCommand extends BaseCommand {
    @Mixin
    final CircuitSelection selection = new CircuitSelection();

    @Mixin
    final SettingsOptions options = new SettingsOptions();

    @Mixin
    final ReportOptions format = new ReportOptions();

    abstract void run(Inventory inventory, Settings settings) throws IOException;

    @Override
    protected void run() throws IOException {
        Settings settings = options.load(progress());
        run(new Inventory(new ParameterFolder(settings.params().dir()), new Digests(settings.cacheDir())), settings);
    }

    final void print(Inventory inventory, List<OfficialFile> files) throws IOException {
        ParameterFolder folder = inventory.folder();
        List<Report> entries = new ArrayList<>();
        List<List<String>> rows = new ArrayList<>();
        for (OfficialFile file : files) {
            State state = inventory.state(file);
            long bytes = state == State.MISSING ? 0 : Files.size(folder.resolve(file));
            String circuit = file.circuit().toString();
            entries.add(new Report()
                    .put("circuit", circuit)
                    .put("name", file.name())
                    .put("state", state.toString())
                    .put("bytes", bytes));
            String size = state == State.MISSING ? "" : Sizes.format(bytes);
            rows.add(List.of(circuit, file.extension(), state.toString(), size));
        }
        if (format.json()) {
            format.print(
                    out(), new Report().put("dir", folder.path().toString()).put("files", entries));
        } else {
            out().println(folder.path());
            Table.print(out(), rows);
        }
    }
}
