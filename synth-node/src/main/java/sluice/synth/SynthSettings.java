package sluice.synth;

import java.util.Set;
import sluice.actors.model.Credits;

/**
 * What a synthesis worker may use and serve.
 *
 * @param threads how many compute witnesses
 * @param slots the most attempts that it takes at once. Those beyond the threads cover the time that witnesses take to
 *     be accepted
 * @param bufferBytes the budget for witnesses that go to other processes. With 0 it feeds only the devices of its own
 *     process, straight into their slots
 * @param circuits those that it may serve; empty for all
 */
public record SynthSettings(int threads, Credits slots, long bufferBytes, Set<String> circuits) {

    public static SynthSettings ofThreads(int threads) {
        return new SynthSettings(threads, new Credits(4, 2, threads + 2), 0, Set.of());
    }

    public SynthSettings withBufferBytes(long bytes) {
        return new SynthSettings(threads, slots, bytes, circuits);
    }

    public SynthSettings withCircuits(Set<String> allowed) {
        return new SynthSettings(threads, slots, bufferBytes, allowed);
    }
}
