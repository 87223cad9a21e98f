package sluice.telemetry.view;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import sluice.telemetry.report.ChainReport;
import sluice.telemetry.report.ChainReport.Deadline;
import sluice.telemetry.report.NodeState;
import sluice.telemetry.report.Snapshot;
import sluice.telemetry.report.TimeText;

/** The alerts of the chain's clock. A deadline raises none on a stale reading, so a node in trouble costs just one. */
final class ChainAlerts {
    private static final int MOST_NAMED = 5;

    private ChainAlerts() {}

    static List<Alert> of(Snapshot cluster) {
        List<Alert> alerts = new ArrayList<>();
        for (ChainStatus.Miner miner : ChainStatus.of(cluster).miners()) {
            if (miner.current()) {
                miner.deadlines()
                        .forEach(deadline -> of(miner, deadline, cluster).ifPresent(alerts::add));
            }
            if (miner.audit().wrongCount() > 0) {
                alerts.add(wrongSectors(miner));
            }
        }
        List<String> faults = cluster.gateways().stream()
                .filter(NodeState::answering)
                .flatMap(gateway -> ChainReport.of(gateway).miners().stream()
                        .map(ChainReport.Miner::fault)
                        .filter(fault -> !fault.isEmpty())
                        .map(fault -> cluster.gateways().size() > 1 ? gateway.name() + ": " + fault : fault))
                .distinct()
                .limit(MOST_NAMED)
                .toList();
        if (!faults.isEmpty()) {
            alerts.add(
                    Alert.warning(
                            "",
                            "The chain cannot be followed",
                            "Reason: " + String.join("; ", faults),
                            "Proving goes on, but a missed deadline may go unnoticed. See 'lotus sync status', and 'sluice doctor'."));
        }
        return alerts;
    }

    /** One for a deadline: the gravest that holds. */
    private static Optional<Alert> of(ChainStatus.Miner miner, Deadline deadline, Snapshot cluster) {
        String name = miner.name(deadline);
        String left = "It closes in " + TimeText.of(Math.max(0, deadline.closesAt() - cluster.at()));
        if (deadline.missed()) {
            return Optional.of(Alert.critical(
                    "",
                    "WindowPoSt was missed for " + name,
                    "It closed without " + partitions(deadline.unproved()) + ", whose sectors are now faulty",
                    "Find the cause before it opens again in a day. This alert ends an hour after the close."));
        } else if (deadline.runningOut()) {
            String unasked = deadline.overdue() ? ". No request has come for " + partitions(deadline.awaited()) : "";
            return Optional.of(
                    Alert.critical(
                            "",
                            "Time is running out for " + name,
                            left + ", and the chain has no proof of " + partitions(deadline.unproved()) + unasked,
                            deadline.overdue()
                                    ? whyUnasked(cluster)
                                    : "See whether its job has failed. If not, look for the miner's message in 'lotus mpool pending --local'."));
        } else if (deadline.overdue()) {
            return Optional.of(Alert.critical(
                    "",
                    "No WindowPoSt request has come for " + name,
                    left + ", and nothing has asked for " + partitions(deadline.awaited()),
                    whyUnasked(cluster)));
        }
        return Optional.empty();
    }

    private static String whyUnasked(Snapshot cluster) {
        String silent = cluster.gateways().stream()
                .filter(gateway -> !gateway.answering())
                .map(NodeState::name)
                .collect(Collectors.joining(" or "));
        return "See that the miner runs and reaches Sluice. Curio sends no PoSt while sealing fills its MaxPending."
                + (silent.isEmpty() ? "" : " The request may also have gone to " + silent + ", which does not answer.");
    }

    private static Alert wrongSectors(ChainStatus.Miner miner) {
        ChainReport.Audit audit = miner.audit();
        List<String> named = audit.wrong().stream()
                .limit(MOST_NAMED)
                .map(one -> "Sector " + one.sector() + ", in a " + one.kind().title() + ": " + one.reason())
                .toList();
        int unnamed = audit.wrongCount() - named.size();
        return Alert.critical(
                "",
                "The chain would reject a proof for miner " + miner.miner(),
                String.join(". ", named) + (unnamed > 0 ? ". There are " + unnamed + " more" : ""),
                "The proof was not held back. Compare the miner's record and files of each sector with the chain's.");
    }

    private static String partitions(List<Integer> numbers) {
        return (numbers.size() == 1 ? "partition " : "partitions ")
                + numbers.stream().map(String::valueOf).collect(Collectors.joining(", "));
    }
}
