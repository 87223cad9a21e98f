package sluice.gateway.lotus;

import java.time.Duration;

/**
 * How often the worker does what it repeats.
 *
 * @param poll between looks at the miner's session, and between tries at anything that has failed
 * @param storagePoll between looks at the miner's storage
 * @param rest how long a PoSt that keeps failing here is left to the miner
 * @param hold the longest that a sector's repeated failure is kept from the miner
 */
record Pace(Duration poll, Duration storagePoll, Duration rest, Duration hold) {
    static final Pace USUAL =
            new Pace(Duration.ofSeconds(2), Duration.ofSeconds(30), Duration.ofMinutes(5), Duration.ofHours(1));
}
