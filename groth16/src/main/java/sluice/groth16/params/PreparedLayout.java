package sluice.groth16.params;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import sluice.groth16.curve.Curve;
import sluice.groth16.params.ParameterFile.Section;
import sluice.groth16.shape.Densities;
import sluice.groth16.shape.RankedBits;
import sluice.groth16.shape.Shape;

/** Where a prepared file keeps what: a head, a point for each row, points for variables, and its shifts. */
final class PreparedLayout {
    static final byte[] KIND = "sluice-prepared\n".getBytes(US_ASCII);
    static final int VERSION = 2;
    /** It eliminates nothing, stores no shifts, and has those of {@link Shifts#ofBits}. */
    static final int FIRST_VERSION = 1;

    static final int HEAD_BYTES = KIND.length + 3 * Integer.BYTES + Curve.G1.pointBytes();

    private final int version;
    private final int rows;
    private final int variables;
    private final int shiftBytes;
    private final Elimination elimination;
    /** For each section that it replaces, in order: which rows or variables have a point. Inputs come first. */
    private final Map<Section, RankedBits> members = new EnumMap<>(Section.class);

    PreparedLayout(Shape shape, int version) {
        this.version = version;
        this.rows = shape.constraints() + shape.inputs();
        this.variables = shape.inputs() + shape.aux();
        this.shiftBytes = version == FIRST_VERSION ? 0 : Shifts.byteLength(shape);
        this.elimination = version == FIRST_VERSION ? Elimination.none(shape) : Elimination.of(shape);
        members.put(Section.H, new RankedBits(all(rows), rows));
        if (elimination.isEmpty()) {
            members.put(Section.L, new RankedBits(all(variables), variables));
        } else {
            members.put(Section.L, afterInputs(shape, all(shape.aux())));
            members.put(Section.A, afterInputs(shape, Densities.of(shape).auxA()));
        }
    }

    Elimination elimination() {
        return elimination;
    }

    boolean replaces(Section section) {
        return members.containsKey(section);
    }

    /** How many rows or variables a section is about, whether or not they have points. */
    int span(Section section) {
        return section == Section.H ? rows : variables;
    }

    RankedBits members(Section section) {
        return Objects.requireNonNull(members.get(section));
    }

    /** The key's delta ties it to one parameter file: every contribution to a ceremony changes that point. */
    byte[] head(VerifyingKey key) {
        return ByteBuffer.allocate(HEAD_BYTES)
                .put(KIND)
                .putInt(version)
                .putInt(rows)
                .putInt(variables)
                .put(Arrays.copyOfRange(key.bytes(), VerifyingKey.DELTA_G1, VerifyingKey.DELTA_G2))
                .array();
    }

    long offsetOf(Section section, long point) {
        return endOf(other -> other.compareTo(section) < 0) + point * Curve.G1.pointBytes();
    }

    long offsetOfShifts() {
        return endOf(_ -> true);
    }

    int shiftBytes() {
        return shiftBytes;
    }

    long bytes() {
        return offsetOfShifts() + shiftBytes;
    }

    private long endOf(Predicate<Section> sections) {
        long points = members.keySet().stream()
                .filter(sections)
                .mapToLong(section -> members(section).rank(span(section)))
                .sum();
        return HEAD_BYTES + points * Curve.G1.pointBytes();
    }

    private RankedBits afterInputs(Shape shape, BitSet aux) {
        BitSet numbers = all(shape.inputs());
        BitSet kept = elimination.kept(aux);
        for (int from = kept.nextSetBit(0); from >= 0; ) {
            int to = kept.nextClearBit(from);
            numbers.set(shape.inputs() + from, shape.inputs() + to);
            from = kept.nextSetBit(to);
        }
        return new RankedBits(numbers, variables);
    }

    private static BitSet all(int count) {
        var all = new BitSet(count);
        all.set(0, count);
        return all;
    }
}
