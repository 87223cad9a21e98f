package sluice.gateway;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/**
 * Where jobs are kept, and for how long.
 *
 * @param dataDir the job store and spool; without one, jobs live in a temporary folder that goes with the service
 * @param spoolLimit bytes of unfinished jobs past which sealing is refused; PoSt may take as much again
 * @param diskReserve free bytes that sealing leaves on the disk, for PoSt and for the store itself
 * @param keepResults how long an ended job can be awaited
 * @param keepAbandoned how long a job goes on after its last caller has gone, so that a retry can join it
 * @param checkThreads how many sealing requests are parsed and checked at once; each kind of PoSt has a thread besides
 */
public record GatewaySettings(
        Optional<Path> dataDir,
        long spoolLimit,
        long diskReserve,
        Duration keepResults,
        Duration keepAbandoned,
        int checkThreads) {

    /** The defaults, for a command that proves and exits. */
    public static GatewaySettings temporary() {
        return new GatewaySettings(Optional.empty(), 256L << 30, 0, Duration.ofHours(24), Duration.ofMinutes(10), 2);
    }
}
