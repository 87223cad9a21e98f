package sluice.simulator;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import sluice.groth16.SluiceException;

/** The flags that size a fleet from a report. */
final class FleetOptions {
    private static final int MOST_PIB = 1_000_000;

    enum Sealing {
        POREP,
        SNAP
    }

    @Option(names = "--report", paramLabel = "FILE", description = "Size a fleet from this file of 'sluice qualify'.")
    private @Nullable Path report;

    @Option(
            names = "--pib",
            paramLabel = "N",
            description = "With --report: also prove WindowPoSt for so many raw PiB.")
    private @Nullable Double pib;

    @Option(
            names = "--spare",
            paramLabel = "N",
            description = "With --report: spare cards (default: those of one box).")
    private @Nullable Integer spare;

    @Option(names = "--kind", paramLabel = "KIND", description = "With --report: porep (the default) or snap.")
    private @Nullable Sealing kind;

    boolean asked() {
        return report != null || pib != null || spare != null || kind != null;
    }

    Sizing size(ClusterOptions cluster) throws IOException {
        if (report == null) {
            throw new SluiceException("--pib, --spare and --kind need --report, with the file of 'sluice qualify'");
        }
        if (pib != null && !(pib > 0 && pib <= MOST_PIB)) {
            throw new SluiceException("--pib must be above 0, and at most %,d".formatted(MOST_PIB));
        }
        Qualification measured = Qualification.read(report);
        return new FleetSizer(
                        measured,
                        cluster,
                        requireNonNullElse(kind, Sealing.POREP).name().toLowerCase(Locale.ROOT),
                        requireNonNullElse(pib, 0.0),
                        ClusterOptions.within(
                                "--spare",
                                requireNonNullElse(spare, measured.box().devices()),
                                0,
                                ClusterOptions.MOST_NODES))
                .size();
    }
}
