package sluice.telemetry.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.reflect.Proxy;
import java.time.LocalDate;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import sluice.filecoin.ProofKind;
import sluice.gateway.jobs.Usage;
import sluice.groth16.SluiceException;
import sluice.telemetry.Reports;
import sluice.telemetry.model.UsageQuery.Words;
import sluice.telemetry.report.Probe;

class UsageReportTest {
    private final ClusterModel model = new ClusterModel("a", List::of, () -> 1);

    private void answer(String gateway, BiFunction<String, String, CompletableFuture<Probe.Used>> usage) {
        var probe = (Probe) Proxy.newProxyInstance(
                Probe.class.getClassLoader(),
                new Class<?>[] {Probe.class},
                (_, _, days) -> usage.apply((String) days[0], (String) days[1]));
        model.accept(Reports.gateway(gateway).at(1), probe);
        model.sample();
    }

    private void gateway(String name, List<Usage> all) {
        answer(
                name,
                (first, last) -> CompletableFuture.completedFuture(new Probe.Used(all.stream()
                        .filter(one ->
                                one.day().compareTo(first) >= 0 && one.day().compareTo(last) <= 0)
                        .toList())));
    }

    private UsageReport march(String miner, String kind, String by) {
        return UsageReport.of(model.snapshot(), new Words("2026-03-01", "2026-03-31", miner, kind, by).read());
    }

    @Test
    void gatewaysAreAddedUpByTheColumnsAskedFor() {
        gateway(
                "a",
                List.of(
                        new Usage("2026-03-01", "f01000", ProofKind.POREP, 2, 1, 11_000),
                        new Usage("2026-03-31", "f02000", ProofKind.WINDOW_POST, 1, 0, 2_905),
                        new Usage("2026-04-01", "f01000", ProofKind.POREP, 100, 0, 0)));
        gateway("b", List.of(new Usage("2026-03-01", "f01000", ProofKind.POREP, 3, 0, 16_500)));

        assertThat(march(null, null, null).csv()).isEqualTo("""
                day,miner,kind,proofs,failures,card_seconds
                2026-03-01,f01000,porep,5,1,27.500
                2026-03-31,f02000,wpost,1,0,2.905
                """);
        assertThat(march(" t02000", null, "Kind, miner").csv()).endsWith("card_seconds\nf02000,wpost,1,0,2.905\n");
        assertThat(march(null, "porep", "day").total().proofs()).isEqualTo(5);
        assertThat(march(null, null, "day").gap()).isEmpty();
    }

    @Test
    void aGatewayThatIsSilentIsNamed() {
        gateway("a", List.of());
        answer("b", (_, _) -> CompletableFuture.failedFuture(new TimeoutException()));
        assertThat(march(null, null, null).gap()).isEqualTo("the usage of b is missing: no answer");
    }

    @Property(tries = 40, seed = "16")
    void eachDayOfAnyPeriodCountsOnce(@ForAll @IntRange(min = 1, max = 366) int days) {
        var own = new UsageReportTest();
        LocalDate first = LocalDate.of(2028, 1, 1);
        own.gateway(
                "a",
                IntStream.range(-9, 400)
                        .mapToObj(day -> new Usage(first.plusDays(day).toString(), "f01", ProofKind.SNAP, 1, 0, 0))
                        .toList());
        var words = new Words(first.toString(), first.plusDays(days - 1).toString(), null, null, null);
        assertThat(UsageReport.of(own.model.snapshot(), words.read()).rows())
                .hasSize(days)
                .allMatch(row -> row.proofs() == 1);
    }

    @Test
    void aMistakeIsNamed() {
        refuses(new Words("03/01/2026", null, null, null, null), "'from' must be a day such as");
        refuses(new Words(null, "2026-02-30", null, null, null), "'to' must be a day such as");
        refuses(new Words("2026-03-02", "2026-03-01", null, null, null), "1 to 366 days");
        refuses(new Words("2026-01-01", "2027-01-02", null, null, null), "1 to 366 days");
        refuses(new Words(null, null, null, null, "day,"), "'by' takes");
        refuses(new Words(null, null, "bob", null, null), "miner");
    }

    private static void refuses(Words words, String reason) {
        assertThatThrownBy(words::read).isInstanceOf(SluiceException.class).hasMessageContaining(reason);
    }
}
