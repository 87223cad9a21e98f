package sluice.app.config;

import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import sluice.app.cli.BaseCommand;

@Command(name = "config", description = "Checks the settings and prints them in full. It also converts a cuzk.toml.")
public final class ConfigCommand extends BaseCommand {
    @Mixin
    private final NodeOptions options = new NodeOptions();

    @Override
    protected void run() throws IOException {
        out().println(options.load(progress()).render().stripTrailing());
    }
}
