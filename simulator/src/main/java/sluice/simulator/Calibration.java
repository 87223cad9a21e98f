package sluice.simulator;

import sluice.groth16.SluiceException;
import sluice.simulator.Qualification.Box;
import sluice.simulator.Qualification.Figures;

/**
 * A report's stage times, fitted to its rate. A real run also waits for what the model leaves out, such as the check of
 * each request and the filling of the pipeline, and a fleet should not be sized on time that the box did not have.
 *
 * @param stretch the factor on the measured times of synthesis and proving: 1 if they alone explain the rate
 */
record Calibration(Stages stages, double stretch) {
    /** The model's clock counts milliseconds, and its messages take a few. */
    private static final int LEAST_MILLIS = 20;

    /** It starts from the factor at which the slower stage takes all the time, and corrects that by one simulation. */
    static Calibration of(Box box, Figures figures) {
        double perPartition = figures.sustainedSeconds() * box.devices() / figures.partitions();
        if (perPartition * 1e3 < LEAST_MILLIS || figures.deviceSeconds() == 0) {
            throw new SluiceException(
                    "the report's partitions take under %d ms, which is too short to simulate".formatted(LEAST_MILLIS));
        }
        double guess = perPartition / Math.max(figures.deviceSeconds(), figures.synthesisSeconds() / threads(box));
        double simulated = stretched(box, figures, guess).secondsPerSector() / box.devices();
        double stretch = guess * figures.sustainedSeconds() / simulated;
        return new Calibration(stretched(box, figures, stretch), stretch);
    }

    private static Stages stretched(Box box, Figures figures, double stretch) {
        return new Stages(
                ClusterOptions.within(
                        "the report's partitions", figures.partitions(), 1, ClusterOptions.MOST_PARTITIONS),
                millis(figures.synthesisSeconds() * stretch),
                Stages.DEFAULT.transfer(),
                millis(figures.deviceSeconds() * stretch),
                Stages.DEFAULT.finalizing(),
                threads(box),
                Math.min(box.sealingSlots(), ClusterOptions.MOST_SLOTS));
    }

    /** Each card's process has an equal share. */
    private static int threads(Box box) {
        return Math.min(Math.ceilDiv(box.synthesisThreads(), box.devices()), ClusterOptions.MOST_THREADS);
    }

    private static int millis(double seconds) {
        return ClusterOptions.within(
                "the report's milliseconds for a partition",
                Math.clamp(Math.round(seconds * 1e3), 1, Integer.MAX_VALUE),
                1,
                ClusterOptions.MOST_MILLIS);
    }
}
