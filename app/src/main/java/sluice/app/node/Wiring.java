package sluice.app.node;

import java.util.function.UnaryOperator;
import sluice.actors.host.Link;
import sluice.groth16.prover.Backend;

/**
 * What a node is connected to. Tests plant their faults here, so that the product has no switches for them.
 *
 * @param mainClass what its device processes run
 * @param link carries every message of its actors
 * @param backend wraps each device that it opens
 */
record Wiring(String mainClass, Link link, UnaryOperator<Backend> backend) {
    static final Wiring PLAIN = new Wiring("sluice.app.Main", Link.DIRECT, UnaryOperator.identity());
}
