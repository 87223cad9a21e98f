package sluice.app.cluster;

import java.util.List;
import java.util.stream.Stream;
import sluice.telemetry.report.ChainReport.Deadline;
import sluice.telemetry.view.ChainStatus;

/** The chain's clock as the commands print it. */
final class ChainText {
    static final List<String> HEADINGS = List.of(
            "MINER", "DEADLINE", "CHALLENGE", "OPENS", "CLOSES", "PARTITIONS", "REQUESTED", "ON CHAIN", "STATE");

    private static final int DEADLINES_SHOWN = 3;

    private ChainText() {}

    static String safety(ChainStatus chain) {
        Long millis = chain.safeMillis();
        if (millis == null) {
            return "Safe to restart: unknown (" + chain.safeReason() + ")";
        }
        return "Safe to restart: " + (millis == 0 ? "no" : "for " + time(millis)) + " (" + chain.safeReason() + ")";
    }

    static List<List<Object>> rows(ChainStatus chain) {
        return chain.miners().stream()
                .flatMap(miner -> miner.deadlines().isEmpty()
                        ? Stream.of(List.<Object>of(
                                miner.miner(),
                                "-",
                                "-",
                                "-",
                                "-",
                                "-",
                                "-",
                                "-",
                                miner.current() ? "nothing to prove" : "unknown"))
                        : miner.deadlines().stream().limit(DEADLINES_SHOWN).map(one -> row(miner, one, chain.at())))
                .toList();
    }

    /** Rounded down, so that no time is promised that is not there. */
    static String time(long millis) {
        long minutes = millis / 60_000;
        if (minutes < 2) {
            return millis / 1000 + " s";
        }
        return minutes < 120 ? minutes + " min" : minutes / 60 + " h " + minutes % 60 + " min";
    }

    private static List<Object> row(ChainStatus.Miner miner, Deadline deadline, long now) {
        int landed = deadline.onChain().size();
        return List.of(
                miner.miner(),
                deadline.index(),
                when(deadline.challengeAt() - now),
                when(deadline.opensAt() - now),
                when(deadline.closesAt() - now),
                deadline.unproved().size() + landed,
                deadline.unsure().isEmpty() ? deadline.requested().size() + landed : "unknown",
                landed,
                miner.current() ? state(deadline, now) : "stale, as of epoch " + miner.height());
    }

    private static String state(Deadline deadline, long now) {
        if (deadline.missed()) {
            return "missed";
        } else if (deadline.runningOut()) {
            return "running out";
        } else if (deadline.overdue()) {
            return "no request";
        } else if (deadline.unproved().isEmpty()) {
            return "proved";
        }
        return now < deadline.challengeAt() ? "to come" : "under way";
    }

    private static String when(long ahead) {
        return ahead >= 0 ? "in " + time(ahead) : time(-ahead) + " ago";
    }
}
