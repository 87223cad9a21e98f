package sluice.app.params;

import picocli.CommandLine.Command;

@Command(
        name = "params",
        description = "Lists, checks, fetches, prepares and generates parameter files.",
        subcommands = {
            ListCommand.class,
            CheckCommand.class,
            FetchCommand.class,
            PrepareCommand.class,
            GenerateCommand.class
        })
public final class ParamsCommand {}
