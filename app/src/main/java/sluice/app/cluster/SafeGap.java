package sluice.app.cluster;

import java.io.PrintWriter;
import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import sluice.groth16.SluiceException;
import sluice.telemetry.view.ChainStatus;

/** The wait of {@code cluster drain --when-safe}. */
final class SafeGap {
    /** A miner's deadline comes again in a day, so no gap is much longer. */
    static final int MOST_MINUTES = 23 * 60;

    private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(1);

    private SafeGap() {}

    /** Says each new reason to wait. A time that is unknown is never safe. */
    static void await(Duration gap, Supplier<@Nullable ChainStatus> look, PrintWriter out) throws InterruptedException {
        String said = "";
        while (true) {
            ChainStatus chain = look.get();
            if (chain == null || chain.miners().isEmpty()) {
                throw new SluiceException("--when-safe needs a gateway that reads the chain: see docs/chain.md");
            } else if (chain.safeMillis() != null && chain.safeMillis() >= gap.toMillis()) {
                out.println(ChainText.safety(chain));
                out.flush();
                return;
            } else if (!chain.safeReason().equals(said)) {
                said = chain.safeReason();
                out.printf("Waiting for %d safe minutes. %s%n", gap.toMinutes(), ChainText.safety(chain));
                out.flush();
            }
            Thread.sleep(BETWEEN_LOOKS);
        }
    }
}
