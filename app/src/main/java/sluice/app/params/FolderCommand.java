package sluice.app.params;

import java.io.IOException;
import picocli.CommandLine.Mixin;
import sluice.app.cli.Action;
import sluice.app.cli.ReportOptions;
import sluice.app.config.Settings;
import sluice.app.config.SettingsOptions;

/** A command about some of the official files in the parameter folder. */
abstract class FolderCommand extends Action {
    @Mixin
    final Selection selection = new Selection();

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
