package sluice.telemetry.model;

import static java.util.Objects.requireNonNullElse;

import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.filecoin.MinerId;
import sluice.filecoin.ProofKind;
import sluice.gateway.jobs.Usage;
import sluice.groth16.SluiceException;

/**
 * Which usage is wanted.
 *
 * @param from the first day, in UTC, as {@code to} is the last
 * @param miner as {@link Usage} names it
 * @param by the columns that are told apart. The rest are added up
 */
public record UsageQuery(
        LocalDate from,
        LocalDate to,
        @Nullable String miner,
        @Nullable ProofKind kind,
        Set<String> by) {
    public static final List<String> COLUMNS = List.of("day", "miner", "kind");

    private static final int USUAL_DAYS = 30;
    private static final int MOST_DAYS = 366;

    /** A query as an operator types it. What is null takes its default. */
    public record Words(
            @Nullable String from,
            @Nullable String to,
            @Nullable String miner,
            @Nullable String kind,
            @Nullable String by) {
        /** Throws a {@link SluiceException} that names what is wrong. */
        public UsageQuery read() {
            LocalDate last = to == null ? LocalDate.now(ZoneOffset.UTC) : day("to", to);
            LocalDate first = from == null ? last.minusDays(USUAL_DAYS - 1) : day("from", from);
            if (first.isAfter(last) || !first.plusDays(MOST_DAYS).isAfter(last)) {
                throw new SluiceException(
                        "from %s to %s is not a period of 1 to %d days".formatted(first, last, MOST_DAYS));
            }
            return new UsageQuery(
                    first,
                    last,
                    miner == null || miner.equals(Usage.OTHER_MINERS) ? miner : MinerId.address(MinerId.parse(miner)),
                    kind == null ? null : ProofKind.parse(kind),
                    columns(requireNonNullElse(by, String.join(",", COLUMNS))));
        }

        private static LocalDate day(String name, String text) {
            try {
                return LocalDate.parse(text.strip().length() == "2026-03-01".length() ? text.strip() : "");
            } catch (DateTimeParseException e) {
                throw new SluiceException(
                        "'%s' must be a day such as 2026-03-01, not '%.40s'".formatted(name, text), e);
            }
        }

        private static Set<String> columns(String text) {
            List<String> named = Stream.of(text.toLowerCase(Locale.ROOT).split(",", -1))
                    .map(String::strip)
                    .toList();
            if (!COLUMNS.containsAll(named)) {
                throw new SluiceException("'by' takes any of day, miner and kind, not '%.40s'".formatted(text));
            }
            return Set.copyOf(named);
        }
    }

    boolean matches(Usage usage) {
        return (miner == null || miner.equals(usage.miner())) && (kind == null || kind == usage.kind());
    }
}
