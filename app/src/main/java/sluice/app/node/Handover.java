package sluice.app.node;

import static sluice.app.node.Waiting.within;

import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sluice.gateway.ProvingService;
import sluice.gateway.cuzk.ListeningSocket;

/**
 * How a node leaves an inherited socket to its successor. Curio's client waits 20 s for a new connection to be
 * answered, and then fails every call. So the node cannot stop accepting and then drain: it drains while it accepts.
 */
final class Handover {
    private static final Logger LOG = LoggerFactory.getLogger(Handover.class);
    /** Enough for a WinningPoSt, which has one try, and little of the 20 s. */
    private static final Duration LAST_CALLS = Duration.ofSeconds(5);

    private Handover() {}

    /**
     * On an inherited socket, serves on until no job is unfinished or the deadline has come.
     *
     * @return the deadline for the rest of the stop, by the nano clock
     */
    static long await(ProvingService service, long deadline) {
        if (!ListeningSocket.isInherited()) {
            return deadline;
        }
        LOG.info("asked to stop: taking calls until no job is left, since the socket stays open");
        within(service.drain(), Duration.ofNanos(deadline - System.nanoTime()));
        return System.nanoTime() + LAST_CALLS.toNanos();
    }
}
