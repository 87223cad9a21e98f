package sluice.app.params;

import java.io.IOException;
import picocli.CommandLine.Mixin;
import sluice.app.cli.BaseCommand;
import sluice.app.cli.ReportOptions;
import sluice.app.config.Settings;
import sluice.app.config.SettingsOptions;
import sluice.params.Digests;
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
}
