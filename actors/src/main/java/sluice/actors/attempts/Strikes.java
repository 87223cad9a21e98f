package sluice.actors.attempts;

import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The evidence about wrong proofs. Either the device or its synthesis may have spoilt one, so a strike is against the
 * pair. It is given only once the partition has been proved, since until then the request itself may be at fault.
 */
final class Strikes {
    /** How long a strike is remembered after that pair's last. */
    static final long MEMORY = Duration.ofHours(24).toMillis();

    /**
     * A worker that can have only one partner is held to be at fault after this many rounds. In a round it fails, and
     * then the partner proves with another. A partner that errs at random seldom errs in just that pattern.
     */
    static final int ROUNDS = 4;

    /** The wrong proofs that one pair has made of one circuit. */
    static final class Strike {
        private final long since;
        /** The latest. */
        Attempt attempt;

        private long lastAt;
        private int rounds;
        private long roundEndedAt = Long.MIN_VALUE;

        private Strike(Attempt attempt) {
            this.attempt = attempt;
            this.since = attempt.startedAt;
        }

        String circuit() {
            return attempt.spec().circuit();
        }

        boolean names(String worker) {
            return attempt.gpu.name().equals(worker) || attempt.synth.name().equals(worker);
        }

        String partnerOf(String worker) {
            return (attempt.gpu.name().equals(worker) ? attempt.synth : attempt.gpu).name();
        }

        /** Whether the pair has failed in every one of enough rounds. */
        boolean persistent() {
            return rounds >= ROUNDS;
        }
    }

    private record Pair(String gpu, String synth, String circuit) {
        static Pair of(Attempt attempt) {
            return new Pair(
                    attempt.gpu.name(), attempt.synth.name(), attempt.spec().circuit());
        }
    }

    private record Skill(String worker, String circuit) {}

    private final Map<Pair, Strike> strikes = new LinkedHashMap<>();
    private final Map<Skill, Long> rightAt = new HashMap<>();

    List<Strike> all() {
        return List.copyOf(strikes.values());
    }

    void right(Attempt success, long now) {
        Pair pair = Pair.of(success);
        rightAt.put(new Skill(pair.gpu, pair.circuit), now);
        rightAt.put(new Skill(pair.synth, pair.circuit), now);
        Strike strike = strikes.get(pair);
        if (strike != null) {
            strike.rounds = 0;
            strike.roundEndedAt = now;
        }
    }

    /** An {@code inseparable} pair has no partner to clear, so each proof by others ends a round. */
    void wrong(Attempt failure, boolean inseparable, long now) {
        Pair pair = Pair.of(failure);
        Strike strike = strikes.computeIfAbsent(pair, _ -> new Strike(failure));
        strike.attempt = failure;
        strike.lastAt = now;
        boolean oneCleared = rightSince(pair.gpu, pair.circuit, failure.startedAt)
                || rightSince(pair.synth, pair.circuit, failure.startedAt);
        // Failures that were under way together may have had one passing cause, so they make one round.
        if (failure.startedAt >= strike.roundEndedAt && (oneCleared || inseparable)) {
            strike.rounds++;
            strike.roundEndedAt = now;
        }
    }

    /**
     * The different partners with which a worker has failed, if there are several. Against synthesis, one of them must
     * have proved that circuit since: two devices may be reading one damaged file.
     */
    List<String> damningPartners(String worker) {
        List<Strike> own =
                strikes.values().stream().filter(strike -> strike.names(worker)).toList();
        List<String> partners =
                own.stream().map(strike -> strike.partnerOf(worker)).distinct().toList();
        boolean telling = own.stream()
                .anyMatch(strike -> strike.attempt.gpu.name().equals(worker)
                        || rightSince(strike.attempt.gpu.name(), strike.circuit(), strike.since));
        return partners.size() > 1 && telling ? partners : List.of();
    }

    /** Whether the partner has proved the circuit since this strike's latest failure began, and the worker has not. */
    boolean clearsPartner(Strike strike, String worker) {
        long began = strike.attempt.startedAt;
        return rightSince(strike.partnerOf(worker), strike.circuit(), began)
                && !rightSince(worker, strike.circuit(), began);
    }

    /** A worker's strikes are explained once it is blamed, so they no longer count against its partners. */
    void explain(String worker) {
        strikes.values().removeIf(strike -> strike.names(worker));
    }

    void forgetOld(long now) {
        strikes.values().removeIf(strike -> now - strike.lastAt > MEMORY);
        rightAt.values().removeIf(time -> now - time > MEMORY);
    }

    private boolean rightSince(String worker, String circuit, long time) {
        return rightAt.getOrDefault(new Skill(worker, circuit), Long.MIN_VALUE) > time;
    }
}
