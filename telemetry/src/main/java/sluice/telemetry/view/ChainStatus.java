package sluice.telemetry.view;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import sluice.telemetry.report.ChainReport;
import sluice.telemetry.report.ChainReport.Audit;
import sluice.telemetry.report.ChainReport.Deadline;
import sluice.telemetry.report.NodeState;
import sluice.telemetry.report.Snapshot;

/**
 * The chain's clock for a whole cluster.
 *
 * @param safeMillis how long no WindowPoSt is owed: 0 while one is, and null if that is not known
 * @param safeReason what ends that time, or why there is none
 * @param miners empty if no gateway reads the chain
 */
public record ChainStatus(long at, @Nullable Long safeMillis, String safeReason, List<Miner> miners) {
    private static final long LONGEST_SAFE_MILLIS = Duration.ofDays(1).toMillis();

    /**
     * A {@link ChainReport.Miner}, from the gateway that knows it best.
     *
     * @param current if not, the deadlines are the last that were known, and {@code fault} says why
     * @param audit of every gateway's requests
     */
    public record Miner(
            String miner,
            String gateway,
            String circuit,
            @Nullable Long height,
            boolean current,
            String fault,
            List<Deadline> deadlines,
            Audit audit) {
        /** The first that has a partition to prove. */
        Optional<Deadline> next() {
            return deadlines.stream()
                    .filter(deadline ->
                            !deadline.missed() && !deadline.unproved().isEmpty())
                    .findFirst();
        }

        String name(Deadline deadline) {
            return "deadline " + deadline.index() + " of " + miner;
        }
    }

    private record Owed(Miner miner, Deadline deadline) {}

    public static ChainStatus of(Snapshot cluster) {
        Map<String, List<Miner>> accounts = cluster.gateways().stream()
                .flatMap(node -> ChainReport.of(node).miners().stream().map(miner -> account(node, miner)))
                .collect(Collectors.groupingBy(Miner::miner, TreeMap::new, Collectors.toList()));
        List<Miner> miners = accounts.values().stream().map(ChainStatus::best).toList();
        long now = cluster.at();
        Optional<Owed> first = miners.stream()
                .filter(Miner::current)
                .flatMap(miner -> miner.next().map(deadline -> new Owed(miner, deadline)).stream())
                .min(Comparator.comparingLong(owed -> owed.deadline.challengeAt()));
        Optional<Miner> unknown = miners.stream().filter(one -> !one.current).findFirst();
        if (first.isPresent() && first.get().deadline.challengeAt() <= now) {
            return new ChainStatus(now, 0L, first.get().miner.name(first.get().deadline) + " is not on chain", miners);
        } else if (miners.isEmpty()) {
            return new ChainStatus(now, null, "no gateway reads the chain: set chain.miners", miners);
        } else if (unknown.isPresent()) {
            return new ChainStatus(now, null, unknown.get().fault, miners);
        }
        return first.map(owed -> new ChainStatus(
                        now,
                        Math.min(LONGEST_SAFE_MILLIS, owed.deadline.challengeAt() - now),
                        "the next challenge is that of " + owed.miner.name(owed.deadline),
                        miners))
                .orElseGet(() -> new ChainStatus(now, LONGEST_SAFE_MILLIS, "no miner has a sector to prove", miners));
    }

    private static Miner account(NodeState gateway, ChainReport.Miner miner) {
        String fault = miner.fault();
        if (!gateway.answering()) {
            fault = gateway.name() + ", which reads the chain, does not answer";
        } else if (!miner.current() && fault.isEmpty()) {
            fault = "the chain has not been read yet";
        }
        return new Miner(
                miner.miner(),
                gateway.name(),
                miner.circuit(),
                miner.height(),
                fault.isEmpty(),
                fault,
                miner.deadlines(),
                gateway.answering() ? miner.audit() : Audit.NONE);
    }

    private static Miner best(List<Miner> accounts) {
        Miner best = accounts.stream()
                .max(Comparator.comparing(Miner::current)
                        .thenComparing(Miner::height, Comparator.nullsFirst(Comparator.naturalOrder())))
                .orElseThrow();
        var audit = new Audit(
                sum(accounts, Audit::compared),
                sum(accounts, Audit::unchecked),
                (int) sum(accounts, Audit::wrongCount),
                accounts.stream().flatMap(one -> one.audit.wrong().stream()).toList());
        return new Miner(
                best.miner, best.gateway, best.circuit, best.height, best.current, best.fault, best.deadlines, audit);
    }

    private static long sum(List<Miner> accounts, ToLongFunction<Audit> count) {
        return accounts.stream().map(Miner::audit).mapToLong(count).sum();
    }
}
