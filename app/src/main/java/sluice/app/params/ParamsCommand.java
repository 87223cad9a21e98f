package sluice.app.params;

import picocli.CommandLine.Command;

@Command(
        name = "params",
        description = "Lists, checks, fetches and generates parameter files.",
        subcommands = {ListCommand.class, CheckCommand.class, FetchCommand.class, GenerateCommand.class})
public final class ParamsCommand {}
