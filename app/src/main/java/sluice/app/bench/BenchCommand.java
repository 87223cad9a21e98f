package sluice.app.bench;

import picocli.CommandLine.Command;

@Command(
        name = "bench",
        description = "Measures this machine, or a running service.",
        subcommands = {})
public final class BenchCommand {}
