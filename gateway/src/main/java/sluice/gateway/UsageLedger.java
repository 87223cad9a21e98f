package sluice.gateway;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import sluice.filecoin.MinerId;
import sluice.filecoin.ProofKind;
import sluice.gateway.jobs.JobInfo;
import sluice.gateway.jobs.JobResult;
import sluice.gateway.jobs.JobResult.Outcome;
import sluice.gateway.jobs.Usage;
import sluice.gateway.store.Row;

/**
 * A gateway's {@link Usage}. Each total is stored in one transaction with the result that changed it, so a crash
 * neither loses a stored job nor counts one twice. Only the actor changes this, and any thread may read it.
 */
final class UsageLedger {
    /** Days on which a job ended. They are counted and not aged, so that a clock which jumps ahead deletes nothing. */
    static final int DAYS_KEPT = 366;

    static final int MINERS_A_DAY = 256;

    private record Account(String miner, ProofKind kind) {}

    private record Day(MinerNames miners, Map<Account, Usage> totals) {}

    private final NavigableMap<String, Day> days = new TreeMap<>();

    UsageLedger(List<Usage> stored) {
        stored.forEach(usage -> add(usage, true));
    }

    /** Counts a job that has just ended. Returns the rows to store with its result, as they stand whenever it is. */
    synchronized Supplier<List<Row>> count(JobInfo job, JobResult result) {
        if (job.spare()) {
            return List::of;
        }
        boolean proved = result.outcome() == Outcome.COMPLETED;
        Instant end = Instant.ofEpochMilli(job.acceptedAt() + result.timings().totalMs());
        Supplier<Usage> total = add(
                new Usage(
                        LocalDate.ofInstant(end, ZoneOffset.UTC).toString(),
                        MinerId.address(job.miner()),
                        job.kind(),
                        proved ? 1 : 0,
                        result.outcome() == Outcome.FAILED ? 1 : 0,
                        result.timings().proveMs()),
                proved);
        return () -> List.of(Row.of(total.get()));
    }

    /** Forgets the days beyond those that are kept, and returns the rows that delete them. */
    synchronized List<Row> expire() {
        List<Row> deletions = new ArrayList<>();
        while (days.size() > DAYS_KEPT) {
            days.pollFirstEntry()
                    .getValue()
                    .totals
                    .values()
                    .forEach(usage -> deletions.add(Row.of(usage).deleted()));
        }
        return deletions;
    }

    /** Both days are included. */
    synchronized List<Usage> between(String first, String last) {
        return days.subMap(first, true, last, true).values().stream()
                .flatMap(day -> day.totals.values().stream())
                .toList();
    }

    private Supplier<Usage> add(Usage more, boolean proved) {
        Day day = days.computeIfAbsent(more.day(), _ -> new Day(new MinerNames(MINERS_A_DAY), new HashMap<>()));
        boolean unnamed = more.miner().equals(Usage.OTHER_MINERS);
        var account = new Account(unnamed ? more.miner() : day.miners.admit(more.miner(), proved), more.kind());
        var none = new Usage(more.day(), account.miner, account.kind, 0, 0, 0);
        day.totals.put(account, day.totals.getOrDefault(account, none).plus(more));
        return () -> day.totals.getOrDefault(account, none);
    }
}
