package sluice.simulator;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import sluice.groth16.SluiceException;
import sluice.simulator.Qualification.Box;
import sluice.simulator.Qualification.Figures;
import sluice.simulator.Qualification.Kind;

/** Sizes a fleet of boxes like a report's. Sealing is simulated, and WindowPoSt's share of the cards is taken off it. */
final class FleetSizer {
    private static final String WINDOW_POST = "wpost";
    private static final double JOULES_PER_KWH = 3.6e6;

    private final Qualification report;
    private final Box box;
    private final ClusterOptions cluster;
    private final String kind;
    private final int spare;

    /** Null for a fleet that only proves PoSt. */
    private final @Nullable Figures sealing;

    private final @Nullable Figures window;
    private final PostLoad post;

    /** @param pib 0 for no WindowPoSt */
    FleetSizer(Qualification report, ClusterOptions cluster, String kind, double pib, int spare) {
        this.report = report;
        this.box = report.box();
        this.cluster = cluster;
        this.kind = kind;
        this.spare = spare;
        this.sealing = pib > 0 && cluster.sectorsPerDay() == null ? report.figuresOf(kind) : required(report, kind);
        this.window = pib > 0 ? required(report, WINDOW_POST) : null;
        this.post = window == null
                ? PostLoad.NONE
                : PostLoad.of(pib, report, window, sealing == null ? 0 : sealing.loadSeconds());
    }

    Sizing size() {
        List<String> assumptions = ofBox();
        if (sealing == null) {
            assumptions.add("Nothing is sealed, since the report has no figures for " + kind);
            assumptions.addAll(ofFleet());
            return new Sizing(null, null, hardware(cards(0), 0, null), assumptions);
        }
        Calibration fit = Calibration.of(box, sealing);
        Stages stages = cluster.over(fit.stages());
        int synthNodes = cluster.synthNodes(0);
        Integer target = cluster.sectorsPerDay();
        int cards = cards(target == null ? 0 : target * cardSeconds(stages, synthNodes));
        int speedUp = stages.speedUp(cards);
        Capacity capacity = stages.simulate(cards, synthNodes, speedUp);

        assumptions.add(
                ("Sectors are sealed by %s, %s a prepared file. The report's box sustained %,d a day, and the times"
                                + " of its stages are multiplied by %.3f to match that")
                        .formatted(
                                kind,
                                sealing.hasPreparedFile() ? "with" : "without",
                                sealing.sectorsPerDay(),
                                fit.stretch()));
        assumptions.addAll(cluster.assumptions(stages, synthNodes, "the report"));
        assumptions.addAll(ofFleet());
        if (speedUp > 1) {
            assumptions.add("The simulation ran %d times as fast as life, which overstates the coordinator's load"
                    .formatted(speedUp));
        }
        long sealed = Math.round(capacity.sectorsPerDay() * Math.max(0, 1 - post.share(cards)));
        return new Sizing(capacity, target, hardware(cards, sealed, fit.stretch()), assumptions);
    }

    private static Figures required(Qualification report, String kind) {
        Figures figures = report.figuresOf(kind);
        if (figures == null) {
            throw new SluiceException(
                    "the report has no figures for %s: it has them for [%s]".formatted(kind, names(report.proved())));
        }
        return figures;
    }

    /** One card's time for a sector. Synthesis beside it may hold it back, and nodes of their own are not its affair. */
    private static double cardSeconds(Stages stages, int synthNodes) {
        return synthNodes == 0 ? stages.secondsPerSector() : stages.partitions() * (stages.proving() / 1e3);
    }

    private boolean choosesCards() {
        return cluster.gpus() == null && (cluster.sectorsPerDay() != null || window != null);
    }

    /** As many as were given, or the fewest that do the work, or with no work named those of the report's box. */
    private int cards(double sealingSeconds) {
        if (!choosesCards()) {
            return requireNonNullElse(cluster.gpus(), box.devices());
        }
        if (post.firstSeconds() > PostLoad.ALLOWED_SECONDS) {
            throw new SluiceException(
                    "no number of these GPUs will do: one WindowPoSt takes %,.0f s with its load, of %d"
                            .formatted(post.firstSeconds(), PostLoad.ALLOWED_SECONDS));
        }
        return IntStream.rangeClosed(1, ClusterOptions.MOST_NODES)
                .filter(cards -> post.deadlineSeconds(cards) <= PostLoad.ALLOWED_SECONDS
                        && sealingSeconds / (cards * Capacity.DAY / 1e3) + post.share(cards) <= ClusterOptions.USABLE)
                .findFirst()
                .orElseThrow(() -> new SluiceException(
                        "that needs more than %,d GPUs like the report's".formatted(ClusterOptions.MOST_NODES)));
    }

    private Sizing.Hardware hardware(int cards, long sealed, @Nullable Double stretch) {
        int boxes = Math.ceilDiv(cards + spare, box.devices());
        long memory = report.proved().stream()
                .mapToLong(one -> requireNonNull(one.figures()).peakHostBytes())
                .max()
                .orElseThrow();
        double deadline = post.deadlineSeconds(cards);
        return new Sizing.Hardware(
                box.deviceModels(),
                cards,
                spare,
                boxes,
                memory,
                memory * boxes,
                sealed,
                kwhPerDay(Math.min(sealed, requireNonNullElse(cluster.sectorsPerDay(), Integer.MAX_VALUE))),
                stretch == null ? null : (Double) Capacity.rounded(stretch),
                window == null
                        ? null
                        : new Sizing.Post(
                                post.partitions(),
                                post.perDeadline(),
                                Capacity.rounded(deadline),
                                Capacity.rounded(post.share(cards)),
                                deadline <= PostLoad.ALLOWED_SECONDS));
    }

    private @Nullable Double kwhPerDay(long sectors) {
        double joules = joules(sealing, sectors) + joules(window, post.partitions());
        return Double.isNaN(joules) ? null : (Double) Capacity.rounded(joules / JOULES_PER_KWH);
    }

    /** NaN where there was no meter. */
    private static double joules(@Nullable Figures figures, long proofs) {
        return figures == null ? 0 : proofs * requireNonNullElse(figures.joulesPerProof(), Double.NaN);
    }

    private List<String> ofBox() {
        List<String> lines = new ArrayList<>();
        String devices = box.cards().isEmpty()
                ? "no card, so each \"GPU\" here is its CPU"
                : box.cards().size() + " of " + box.deviceModels();
        lines.add("Each box is like the report's, with sectors of %,d bytes: %d cores, %,.0f GiB and %s"
                .formatted(report.sectorBytes(), box.cores(), box.memoryBytes() / 0x1p30, devices));
        if (box.cards().stream().distinct().count() > 1) {
            lines.add("Its cards differ, and each counts as their mean");
        }
        box.cards().stream()
                .filter(card -> card.limitBytes() > 0)
                .map(card -> "Sluice may take %.1f GiB of a card".formatted(card.limitBytes() / 0x1p30))
                .distinct()
                .forEach(lines::add);
        if (box.shared()) {
            lines.add("Another program uses the cards, as it did while they were measured");
        }
        List<Kind> tests = report.proved().stream()
                .filter(one -> !one.parameters().equals("official"))
                .toList();
        if (!tests.isEmpty()) {
            lines.add("The official parameters are as fast as the test parameters that were measured for "
                    + names(tests));
        }
        return lines;
    }

    private List<String> ofFleet() {
        List<String> lines =
                new ArrayList<>(window == null ? List.of("There is no WindowPoSt: --pib adds it") : post.assumptions());
        if (choosesCards()) {
            lines.add(ClusterOptions.MARGIN);
        }
        lines.add("WinningPoSt is too rare to take any of the GPUs' time");
        lines.add(spare == 0 ? "There is no spare" : "The spare does no work, so the figures hold when it stands in");
        lines.add("Host memory is the report's highest peak, of %s. The system and other programs need theirs besides"
                .formatted(names(report.proved())));
        lines.add("Energy is the cards' alone, and only while they prove");
        return lines;
    }

    private static String names(List<Kind> kinds) {
        return kinds.stream().map(Kind::kind).collect(Collectors.joining(", "));
    }
}
