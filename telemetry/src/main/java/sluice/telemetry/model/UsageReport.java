package sluice.telemetry.model;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.Period;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.gateway.jobs.Usage;
import sluice.telemetry.report.Probe;
import sluice.telemetry.report.Snapshot;

/**
 * The usage of all gateways together.
 *
 * @param by the columns that its rows have, in order
 * @param gateways those whose usage is in it. That of the {@code silentGateways} is missing
 */
public record UsageReport(
        String from,
        String to,
        List<String> by,
        List<Line> rows,
        Line total,
        List<String> gateways,
        List<String> silentGateways) {
    /** A week of one gateway's usage fits one frame between nodes, and a year might not. */
    private static final Period AT_ONCE = Period.ofDays(7);

    /** A column that has been added up is null. */
    public record Line(
            @Nullable String day,
            @Nullable String miner,
            @Nullable String kind,
            long proofs,
            long failures,
            BigDecimal cardSeconds) {
        private static final Line NONE = new Line(null, null, null, 0, 0, BigDecimal.valueOf(0, 3));

        private static Line of(Usage usage, List<String> by) {
            return new Line(
                    by.contains("day") ? usage.day() : null,
                    by.contains("miner") ? usage.miner() : null,
                    by.contains("kind") ? usage.kind().id() : null,
                    usage.proofs(),
                    usage.failures(),
                    BigDecimal.valueOf(usage.cardMillis(), 3));
        }

        /** Those of its day, miner and kind that it has. */
        public List<String> names() {
            return Stream.of(day, miner, kind).filter(Objects::nonNull).toList();
        }

        private Line plus(Line more) {
            return new Line(
                    day,
                    miner,
                    kind,
                    proofs + more.proofs,
                    failures + more.failures,
                    cardSeconds.add(more.cardSeconds));
        }
    }

    /** Asks every gateway. It blocks. */
    public static UsageReport of(Snapshot cluster, UsageQuery query) {
        GatewayAnswers<List<Usage>> answers = GatewayAnswers.to(cluster, gateway -> read(gateway, query));
        List<String> by =
                UsageQuery.COLUMNS.stream().filter(query.by()::contains).toList();
        Map<List<String>, Line> lines = answers.given().values().stream()
                .flatMap(List::stream)
                .map(usage -> Line.of(usage, by))
                .collect(Collectors.toMap(Line::names, line -> line, Line::plus));
        return new UsageReport(
                query.from().toString(),
                query.to().toString(),
                by,
                lines.values().stream()
                        .sorted(Comparator.comparing(line -> String.join(" ", line.names())))
                        .toList(),
                lines.values().stream().reduce(Line.NONE, Line::plus),
                List.copyOf(answers.given().keySet()),
                answers.silent());
    }

    /** Why the figures are too low, or empty if every gateway has answered. */
    public String gap() {
        return !silentGateways.isEmpty()
                ? "the usage of " + String.join(", ", silentGateways) + " is missing: no answer"
                : gateways.isEmpty() ? "no gateway has reported yet" : "";
    }

    /** No cell can need quotes, since none holds a caller's text. */
    public String csv() {
        Stream<String> heading = Stream.of(String.join(",", by) + ",proofs,failures,card_seconds");
        Stream<String> lines = rows.stream()
                .map(row ->
                        String.join(",", row.names()) + "," + row.proofs + "," + row.failures + "," + row.cardSeconds);
        return Stream.concat(heading, lines).collect(Collectors.joining("\n", "", "\n"));
    }

    private static CompletableFuture<List<Usage>> read(Probe gateway, UsageQuery query) {
        CompletableFuture<List<Usage>> all = CompletableFuture.completedFuture(new ArrayList<>());
        for (LocalDate first :
                query.from().datesUntil(query.to().plusDays(1), AT_ONCE).toList()) {
            LocalDate last = Collections.min(List.of(first.plus(AT_ONCE).minusDays(1), query.to()));
            all = all.thenCompose(found -> gateway.usage(first.toString(), last.toString())
                    .thenApply(week -> {
                        week.usage().stream().filter(query::matches).forEach(found::add);
                        return found;
                    }));
        }
        return all;
    }
}
