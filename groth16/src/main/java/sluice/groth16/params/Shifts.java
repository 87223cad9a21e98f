package sluice.groth16.params;

import java.nio.ByteBuffer;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import sluice.groth16.Workers;
import sluice.groth16.field.Fr;
import sluice.groth16.shape.Placement;
import sluice.groth16.shape.Rows;
import sluice.groth16.shape.Shape;
import sluice.groth16.shape.Template;
import sluice.groth16.shape.Witness;

/**
 * For each row of each template, what a prepared file takes away from the row's values in A and in B. A row that has just
 * those values costs no additions. Any shifts give the same proofs.
 */
public final class Shifts {
    public static final int LEAST = -1;
    public static final int MOST = 2;

    private static final int GRAIN = 1 << 14;

    private final Shape shape;
    /** Two for each row. */
    private final IdentityHashMap<Template, byte[]> byTemplate = new IdentityHashMap<>();

    public enum Side {
        A,
        B
    }

    private Shifts(Shape shape) {
        this.shape = shape;
        shape.templates().forEach(template -> byTemplate.put(template, new byte[2 * template.rows()]));
    }

    /** For a circuit with so few bits that shifts would not repay the time to prepare them. */
    public static Shifts none(Shape shape) {
        return new Shifts(shape);
    }

    /** Only the rows that make a variable a bit, (1 - x)·x = 0, have one: with 1 less in A, both sides are zero half the time. */
    public static Shifts ofBits(Shape shape) {
        var shifts = new Shifts(shape);
        shifts.byTemplate.forEach((template, pairs) -> {
            int[] starts = template.c().rowStarts();
            for (int row = 0; row < template.rows(); row++) {
                pairs[2 * row] = (byte) (starts[row] == starts[row + 1] ? 1 : 0);
            }
        });
        return shifts;
    }

    /** As {@link #ofBits}, but a row that has the same small values at all its placements in this witness gets those. */
    public static Shifts towards(Shape shape, Witness typical) {
        Shifts shifts = ofBits(shape);
        var rows = new Rows(shape, typical);
        try (Workers workers = Workers.onAllCores("shifts")) {
            shifts.byTemplate.forEach((template, pairs) -> {
                int[] firstRows = shape.placementsOf(template).stream()
                        .mapToInt(Placement::firstRow)
                        .toArray();
                workers.forRanges(firstRows.length > 1 ? template.rows() : 0, GRAIN, (from, to) -> {
                    for (int row = (int) from; row < to; row++) {
                        int a = common(rows::a, firstRows, row);
                        int b = a < LEAST ? a : common(rows::b, firstRows, row);
                        if (b >= LEAST) {
                            pairs[2 * row] = (byte) a;
                            pairs[2 * row + 1] = (byte) b;
                        }
                    }
                });
            });
        }
        return shifts;
    }

    /** Empty if any is out of range. */
    static Optional<Shifts> fromBytes(Shape shape, byte[] bytes) {
        var shifts = new Shifts(shape);
        ByteBuffer source = ByteBuffer.wrap(bytes);
        shape.templates().forEach(template -> source.get(shifts.pairs(template)));
        return Optional.of(shifts)
                .filter(_ -> IntStream.range(0, bytes.length).allMatch(i -> bytes[i] >= LEAST && bytes[i] <= MOST));
    }

    static int byteLength(Shape shape) {
        return 2 * shape.templates().stream().mapToInt(Template::rows).sum();
    }

    byte[] toBytes() {
        ByteBuffer target = ByteBuffer.allocate(byteLength(shape));
        shape.templates().forEach(template -> target.put(pairs(template)));
        return target.array();
    }

    /** By the template's row. One that the shape lacks has none. */
    public IntUnaryOperator of(Template template, Side side) {
        byte[] pairs = byTemplate.get(template);
        return pairs == null ? _ -> 0 : row -> pairs[2 * row + side.ordinal()];
    }

    /** For every row of the domain. */
    public byte[] overDomain(Side side) {
        byte[] all = new byte[1 << shape.logDomain()];
        for (Placement placement : shape.placements()) {
            byte[] pairs = pairs(placement.template());
            for (int row = 0; row < pairs.length / 2; row++) {
                all[placement.firstRow() + row] = pairs[2 * row + side.ordinal()];
            }
        }
        return all;
    }

    /** Those in which any row has a shift. */
    public List<Side> sides() {
        return Stream.of(Side.values()).filter(this::hasAny).toList();
    }

    private boolean hasAny(Side side) {
        return shape.templates().stream()
                .anyMatch(template -> IntStream.range(0, template.rows())
                        .map(of(template, side))
                        .anyMatch(shift -> shift != 0));
    }

    private byte[] pairs(Template template) {
        return Objects.requireNonNull(byTemplate.get(template));
    }

    /** The value that a row has at every placement, or less than the least shift if no shift is that. */
    private static int common(IntFunction<Fr> values, int[] firstRows, int row) {
        Fr first = values.apply(firstRows[0] + row);
        for (int copy = 1; copy < firstRows.length; copy++) {
            if (!values.apply(firstRows[copy] + row).equals(first)) {
                return LEAST - 1;
            }
        }
        return IntStream.rangeClosed(LEAST, MOST)
                .filter(shift -> Fr.of(shift).equals(first))
                .findAny()
                .orElse(LEAST - 1);
    }
}
