package sluice.telemetry.view;

import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import sluice.telemetry.report.ChainReport;
import sluice.telemetry.report.NodeState;
import sluice.telemetry.report.Snapshot;

/** The gauges of the chain's clock. What is unknown or stale is NaN, which no comparison in an alert passes. */
final class ChainMetrics {
    record Series(String name, String description, Stream<MultiGauge.Row<?>> rows) {}

    private ChainMetrics() {}

    static List<Series> of(Snapshot cluster) {
        ChainStatus chain = ChainStatus.of(cluster);
        Long safe = chain.safeMillis();
        return List.of(
                new Series(
                        "chain.fault",
                        "Whether the gateway's chain node is slow, behind or gone",
                        cluster.gateways().stream().filter(NodeState::answering).flatMap(ChainMetrics::fault)),
                new Series(
                        "chain.safe.restart.seconds",
                        "How long no WindowPoSt is owed",
                        chain.miners().isEmpty()
                                ? Stream.empty()
                                : Stream.of(MultiGauge.Row.of(Tags.empty(), safe == null ? Double.NaN : safe / 1e3))),
                byMiner(
                        "chain.next.challenge.timestamp.seconds",
                        "The challenge of the first deadline that is not on chain",
                        chain,
                        miner -> miner.next()
                                .filter(_ -> miner.current())
                                .map(deadline -> deadline.challengeAt() / 1e3)
                                .orElse(Double.NaN)),
                partitions(
                        "chain.partitions.unrequested",
                        "Partitions whose request is overdue",
                        chain,
                        deadline -> deadline.overdue() ? deadline.awaited().size() : 0),
                partitions(
                        "chain.partitions.at.risk",
                        "Partitions that are not on chain in their deadline's last third",
                        chain,
                        deadline -> deadline.runningOut() ? deadline.unproved().size() : 0),
                partitions(
                        "chain.partitions.missed",
                        "Partitions that were missed in the last hour",
                        chain,
                        deadline -> deadline.missed() ? deadline.unproved().size() : 0),
                byMiner(
                        "chain.sectors.wrong",
                        "Sectors whose comm_r has differed from the chain's in the last hour",
                        chain,
                        miner -> miner.audit().wrongCount()),
                byMiner("chain.sectors.compared", "Sectors compared with the chain", chain, miner ->
                        (double) miner.audit().compared()),
                byMiner("chain.sectors.unchecked", "Sectors that could not be compared with the chain", chain, miner ->
                        (double) miner.audit().unchecked()));
    }

    private static Stream<MultiGauge.Row<?>> fault(NodeState gateway) {
        List<ChainReport.Miner> miners = ChainReport.of(gateway).miners();
        boolean faulty = miners.stream().anyMatch(miner -> !miner.fault().isEmpty());
        return miners.isEmpty()
                ? Stream.empty()
                : Stream.of(MultiGauge.Row.of(Tags.of("gateway", gateway.name()), faulty ? 1 : 0));
    }

    private static Series partitions(
            String name, String description, ChainStatus chain, ToIntFunction<ChainReport.Deadline> count) {
        return byMiner(
                name,
                description,
                chain,
                miner -> miner.current()
                        ? miner.deadlines().stream().mapToInt(count).sum()
                        : Double.NaN);
    }

    private static Series byMiner(
            String name, String description, ChainStatus chain, ToDoubleFunction<ChainStatus.Miner> value) {
        return new Series(
                name,
                description,
                chain.miners().stream()
                        .map(miner -> MultiGauge.Row.of(Tags.of("miner", miner.miner()), value.applyAsDouble(miner))));
    }
}
