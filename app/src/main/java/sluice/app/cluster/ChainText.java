package sluice.app.cluster;

import java.util.List;
import java.util.stream.Stream;
import sluice.telemetry.report.ChainReport.Deadline;
import sluice.telemetry.report.TimeText;
import sluice.telemetry.view.ChainStatus;
import sluice.telemetry.view.ClusterReport;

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
        return "Safe to restart: " + (millis == 0 ? "no" : "for " + TimeText.of(millis)) + " (" + chain.safeReason()
                + ")";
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
                miner.current()
                        ? ClusterReport.word(deadline.state()).replace('-', ' ')
                        : "stale, as of epoch " + miner.height());
    }

    private static String when(long ahead) {
        return ahead >= 0 ? "in " + TimeText.of(ahead) : TimeText.of(-ahead) + " ago";
    }
}
