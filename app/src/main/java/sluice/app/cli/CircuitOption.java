package sluice.app.cli;

import picocli.CommandLine.Option;
import sluice.filecoin.CircuitId;

/** The flag of commands that work on one circuit. */
public final class CircuitOption {
    public static final String FORMAT = "porep, snap, wpost or winning, a dash, and 2k, 8m, 512m, 32g or 64g.";

    @Option(names = "--circuit", paramLabel = "ID", required = true, description = FORMAT)
    @SuppressWarnings("NullAway.Init") // Required, so picocli sets it.
    private CircuitId id;

    public CircuitId id() {
        return id;
    }
}
