package sluice.app.node;

import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import sluice.app.cli.BaseCommand;
import sluice.app.config.NodeOptions;
import sluice.app.config.Settings;

@Command(
        name = "config",
        description = "Checks the settings as serve would, and prints them in full. It also converts a cuzk.toml.")
public final class ConfigCommand extends BaseCommand {
    @Mixin
    private final NodeOptions options = new NodeOptions();

    @Option(
            names = "--other-machine",
            description = "The settings are for another machine: check only their keys and values.")
    private boolean otherMachine;

    @Override
    protected void run() throws IOException {
        Settings settings = options.load(progress());
        if (!otherMachine) {
            Preflight.check(settings, settings.params().newStore())
                    .forEach(warning -> progress().say("warning: " + warning));
        }
        out().println(settings.render().stripTrailing());
    }
}
