package sluice.app;

import picocli.AutoComplete;
import picocli.CommandLine.Command;
import sluice.app.cli.Action;

@Command(name = "completion", description = "Prints a completion script for bash or zsh: source <(sluice completion)")
final class CompletionCommand extends Action {
    @Override
    protected void run() {
        out().println(AutoComplete.bash("sluice", Main.commandLine()));
    }
}
