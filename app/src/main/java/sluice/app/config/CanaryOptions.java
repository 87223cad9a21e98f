package sluice.app.config;

import java.util.Optional;
import sluice.gateway.canary.CanarySettings;
import sluice.groth16.SluiceException;

/** Reads the settings under {@code canary}. */
final class CanaryOptions {
    private CanaryOptions() {}

    static Optional<CanarySettings> read(Values values) {
        var settings = new CanarySettings(
                values.duration("canary.winning"),
                values.duration("canary.wpost"),
                values.parsed("canary.share", CanaryOptions::share));
        return Optional.of(settings).filter(_ -> values.flag("canary.enabled"));
    }

    private static double share(String text) {
        double percent =
                text.strip().matches("\\d{1,3}(\\.\\d{1,3})? *%") ? Double.parseDouble(text.replace('%', ' ')) : 0;
        if (percent <= 0 || percent > 100) {
            throw new SluiceException("'" + text + "' is not a share: write one above 0% and up to 100%, such as 1%");
        }
        return percent / 100;
    }
}
