package sluice.telemetry.report;

/** A length of time as alerts and commands give it. */
public final class TimeText {
    private TimeText() {}

    /** Rounded down, so that no time is promised that is not there. */
    public static String of(long millis) {
        long minutes = millis / 60_000;
        if (minutes < 2) {
            return millis / 1000 + " s";
        }
        return minutes < 120 ? minutes + " min" : minutes / 60 + " h " + minutes % 60 + " min";
    }
}
