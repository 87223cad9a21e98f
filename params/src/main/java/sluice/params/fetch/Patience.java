package sluice.params.fetch;

import java.time.Duration;

/**
 * How long a download bears with a gateway.
 *
 * @param tries in a row that may bring no byte
 * @param pause between them, unless the gateway asks for longer
 * @param silence after which a connection is given up, at any stage
 */
record Patience(int tries, Duration pause, Duration silence) {
    static final Patience USUAL = new Patience(100, Duration.ofSeconds(10), Duration.ofMinutes(1));
}
