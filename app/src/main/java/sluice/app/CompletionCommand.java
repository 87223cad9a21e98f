package sluice.app;

import picocli.AutoComplete;
import picocli.CommandLine.Command;
import sluice.app.cli.BaseCommand;

@Command(name = "completion", description = "Prints a completion script for bash or zsh: source <(sluice completion)")
final class CompletionCommand extends BaseCommand {
    @Override
    protected void run() {
        out().println(AutoComplete.bash("sluice", Main.commandLine()));
    }
}
