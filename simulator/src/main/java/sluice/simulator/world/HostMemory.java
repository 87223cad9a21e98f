package sluice.simulator.world;

import java.util.random.RandomGenerator;

/** What one machine's memory does to the witnesses that are made there. It stays the same across restarts. */
public final class HostMemory {
    private double chance;
    private int left;

    /** From now on it spoils each witness with this chance, until it has spoilt so many. */
    public void spoil(double newChance, int most) {
        chance = newChance;
        left = most;
    }

    /** Whether it has spoilt a witness, or may. */
    boolean lies() {
        return chance > 0;
    }

    boolean spoilsNext(RandomGenerator random) {
        boolean spoils = left > 0 && random.nextDouble() < chance;
        left -= spoils ? 1 : 0;
        return spoils;
    }
}
