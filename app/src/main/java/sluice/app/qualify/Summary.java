package sluice.app.qualify;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import sluice.app.cli.Sizes;
import sluice.app.cli.Table;
import sluice.params.Inventory.State;
import sluice.simulator.Qualification;
import sluice.simulator.Qualification.Figures;
import sluice.simulator.Qualification.Kind;

/** A report, for the person who waited for it. */
final class Summary {
    private static final String UNKNOWN = "unknown";

    private Summary() {}

    static void print(PrintWriter out, Qualification report) {
        Qualification.Box box = report.box();
        out.printf(
                "Sectors of %s on %s%s, with %d cores and %s%n%n",
                Sizes.format(report.sectorBytes()),
                box.devices() > 1 ? box.devices() + " of " : "",
                box.deviceModels(),
                box.cores(),
                Sizes.format(box.memoryBytes()));
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of(
                "KIND", "PARAMETERS", "RESULT", "ALONE", "SUSTAINED", "SECTORS A DAY", "HOST", "CARD", "ENERGY"));
        report.kinds().forEach(kind -> rows.add(row(kind, !box.cards().isEmpty())));
        Table.print(out, rows);
        if (report.kinds().stream().anyMatch(kind -> kind.parameters().equals(State.TEST.toString()))) {
            out.printf("%nProofs made with test parameters fail on chain, and say nothing of the official files.%n");
        }
        if (box.shared()) {
            out.printf("%nAnother program was on a card, so these figures may be worse than the box's own.%n");
        }
    }

    private static List<String> row(Kind kind, boolean onCards) {
        Figures figures = kind.figures();
        if (figures == null) {
            return List.of(kind.kind(), kind.parameters(), "FAILED");
        }
        Long card = figures.peakCardBytes();
        Double joules = figures.joulesPerProof();
        return List.of(
                kind.kind(),
                kind.parameters(),
                "verified",
                String.format(Locale.ROOT, "%.2f s", figures.aloneSeconds()),
                String.format(Locale.ROOT, "%.2f s", figures.sustainedSeconds()),
                String.format(Locale.ROOT, "%,d", figures.sectorsPerDay()),
                Sizes.format(figures.peakHostBytes()),
                card != null ? Sizes.format(card) : onCards ? UNKNOWN : "none",
                joules == null ? UNKNOWN : String.format(Locale.ROOT, "%,.0f J", joules));
    }
}
