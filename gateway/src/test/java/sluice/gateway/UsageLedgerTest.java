package sluice.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import sluice.actors.attempts.AttemptHistory;
import sluice.filecoin.ProofKind;
import sluice.gateway.jobs.JobInfo;
import sluice.gateway.jobs.JobResult;
import sluice.gateway.jobs.JobResult.Outcome;
import sluice.gateway.jobs.JobView;
import sluice.gateway.jobs.Priority;
import sluice.gateway.jobs.Timings;
import sluice.gateway.jobs.Usage;

class UsageLedgerTest {
    private static final String NOON = "2026-03-01T12:00:00Z";

    private final UsageLedger ledger = new UsageLedger(List.of());

    private static JobInfo job(long miner, String acceptedAt, Priority priority) {
        long at = Instant.parse(acceptedAt).toEpochMilli();
        return new JobInfo(
                "j", "", "", ProofKind.POREP, "porep-2k", 1, miner, 1, priority, true, false, 0, at, at, List.of());
    }

    /** It took two seconds, of which one and a half on a card. */
    private static JobResult result(Outcome outcome) {
        return new JobResult("j", outcome, new byte[0], "", null, new Timings(0, 0, 0, 0, 1500, 0, 2000));
    }

    private void end(long miner, String acceptedAt, Outcome outcome) {
        var _ = ledger.count(job(miner, acceptedAt, Priority.NORMAL), result(outcome));
    }

    private List<Usage> all() {
        return ledger.between("0000", "9999");
    }

    @Test
    void aJobCountsOnTheDayOfItsEndAndASpareOneNever() {
        end(1000, NOON, Outcome.COMPLETED);
        end(1000, NOON, Outcome.FAILED);
        end(1000, NOON, Outcome.CANCELLED);
        end(-1, "2026-03-01T23:59:59Z", Outcome.COMPLETED);

        assertThat(ledger.count(job(1000, NOON, Priority.SPARE), result(Outcome.COMPLETED))
                        .get())
                .isEmpty();
        assertThat(all())
                .containsExactly(
                        new Usage("2026-03-01", "f01000", ProofKind.POREP, 1, 1, 4500),
                        new Usage("2026-03-02", "f018446744073709551615", ProofKind.POREP, 1, 0, 1500));
    }

    @Test
    void requestsThatOnlyFailCannotCrowdOutAMinerThatIsServed() {
        var metrics = new JobMetrics();
        for (long miner = 0; miner <= 5000; miner++) {
            JobInfo job = job(miner, NOON, Priority.NORMAL);
            JobResult result = result(miner < 5000 ? Outcome.FAILED : Outcome.COMPLETED);
            var _ = ledger.count(job, result);
            metrics.ended(JobView.of(job, AttemptHistory.NONE), result);
        }

        assertThat(all()).map(Usage::miner, Usage::proofs).contains(tuple("f05000", 1L), tuple("other", 0L));
        assertThat(metrics.scrape())
                .contains(
                        "sluice_miner_proofs_total{miner=\"f05000\",proof_kind=\"porep_c2\"} 1.0",
                        "sluice_miner_card_seconds_total{miner=\"f05000\",proof_kind=\"porep_c2\"} 1.5",
                        "sluice_miner_failures_total{miner=\"other\",proof_kind=\"porep_c2\"} 4950.0");
    }

    @Test
    void howeverManyMinersThereAreTheTotalsAreWholeAndARestartKeepsThem() {
        var random = new Random(1);
        long proofs = 0;
        for (int i = 0; i < 5000; i++) {
            Outcome outcome = Outcome.values()[random.nextInt(3)];
            proofs += outcome == Outcome.COMPLETED ? 1 : 0;
            end(random.nextInt(1000), NOON, outcome);
        }

        assertThat(all()).hasSize(UsageLedger.MINERS_A_DAY + 1);
        assertThat(all().stream().mapToLong(Usage::proofs).sum()).isEqualTo(proofs);
        assertThat(all().stream().mapToLong(Usage::cardMillis).sum()).isEqualTo(5000 * 1500);
        assertThat(new UsageLedger(all()).between("0000", "9999")).containsExactlyInAnyOrderElementsOf(all());
    }

    @Test
    void aYearIsKeptEvenIfTheClockJumpsAhead() {
        LongStream.range(0, UsageLedger.DAYS_KEPT)
                .forEach(day -> end(1, LocalDate.of(2026, 1, 1).plusDays(day) + "T00:00:00Z", Outcome.COMPLETED));
        assertThat(ledger.expire()).isEmpty();

        end(1, "2099-01-01T00:00:00Z", Outcome.COMPLETED);
        assertThat(ledger.expire())
                .map(row -> row.job(), row -> row.value())
                .containsExactly(tuple("2026-01-01", null));
        assertThat(all()).hasSize(UsageLedger.DAYS_KEPT);
    }
}
