package sluice.simulator;

import java.util.List;
import sluice.simulator.Qualification.Figures;

/**
 * What WindowPoSt asks of a fleet. Every sector is proved once a day, in one of 48 deadlines of half an hour.
 *
 * @param partitions in a day
 * @param cardSeconds one card's time for a partition, when others are waiting
 * @param firstSeconds from a deadline's first request until its proof, with the load of its parameters
 * @param switchSeconds what a card loses to loading in each deadline that it works on
 */
record PostLoad(long partitions, double cardSeconds, double firstSeconds, double switchSeconds) {
    static final PostLoad NONE = new PostLoad(0, 0, 0, 0);

    /** The other half of a deadline is for reading the sectors, and for the message to land. */
    static final int ALLOWED_SECONDS = 900;

    private static final int DEADLINES = 48;
    private static final double PIB = 0x1p50;

    /** @param reloadSeconds the time to load sealing's parameters again afterwards */
    static PostLoad of(double pib, Qualification report, Figures post, double reloadSeconds) {
        return new PostLoad(
                (long) Math.ceil(pib * PIB / report.sectorBytes() / post.sectors()),
                post.sustainedSeconds() * report.box().devices(),
                post.loadSeconds() + post.aloneSeconds(),
                post.loadSeconds() + reloadSeconds);
    }

    long perDeadline() {
        return Math.ceilDiv(partitions, DEADLINES);
    }

    /** Until the last proof of the fullest deadline. */
    double deadlineSeconds(int cards) {
        return firstSeconds + (Math.ceilDiv(perDeadline(), cards) - 1) * cardSeconds;
    }

    /** Of these cards' time. */
    double share(int cards) {
        long switches = Math.min(partitions, (long) DEADLINES * cards);
        return (partitions * cardSeconds + switches * switchSeconds) / (cards * Capacity.DAY / 1e3);
    }

    List<String> assumptions() {
        return List.of(
                "The PiB are raw bytes of one miner, in full partitions that are spread evenly over its %d deadlines"
                        .formatted(DEADLINES),
                "A WindowPoSt partition takes a GPU %.1f s, and a deadline's first takes %.1f s with its load (the report)"
                        .formatted(cardSeconds, firstSeconds),
                "A GPU that works on a deadline loses %.1f s to loading parameters, even if all would fit (the report)"
                        .formatted(switchSeconds),
                "A deadline must be proved in %d of its 30 minutes".formatted(ALLOWED_SECONDS / 60));
    }
}
