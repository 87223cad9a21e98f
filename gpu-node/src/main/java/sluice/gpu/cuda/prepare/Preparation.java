package sluice.gpu.cuda.prepare;

import static sluice.gpu.cuda.prepare.PointTile.POINT_BYTES;
import static sluice.gpu.cuda.prepare.PointTile.slice;

import java.lang.foreign.MemorySegment;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleConsumer;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import sluice.gpu.cuda.driver.Gpu;
import sluice.gpu.cuda.driver.Resources;
import sluice.gpu.cuda.memory.Granularity;
import sluice.gpu.cuda.memory.Region;
import sluice.groth16.Loops;
import sluice.groth16.curve.Curve;
import sluice.groth16.curve.Point;
import sluice.groth16.field.Fr;
import sluice.groth16.params.Elimination;
import sluice.groth16.params.ParameterFile;
import sluice.groth16.params.ParameterFile.Section;
import sluice.groth16.params.PreparedFile;
import sluice.groth16.params.PreparedWriter;
import sluice.groth16.params.Shifts;
import sluice.groth16.shape.Densities;
import sluice.groth16.shape.RankedBits;
import sluice.groth16.shape.Shape;
import sluice.groth16.shape.Template;

/** Makes the points of a {@link PreparedFile} from the public ones, in two transforms, and two more for each side that has shifts. The names are docs/formats.md's. */
public final class Preparation {
    /** Eliminating a tile's variables takes about as long as so many layers of a transform. */
    private static final int STEPS_TO_ELIMINATE = 20;

    private static final int GRAIN = 1 << 16;
    private static final MemorySegment IDENTITY =
            MemorySegment.ofArray(Point.infinity(Curve.G1).encode());

    private final Shape shape;
    private final Shifts shifts;
    private final ParameterFile file;
    private final Loops loops;
    private final int size;
    private final int variables;
    private final PointTile tile;
    private final PointTransform transform;
    private final ColumnSums columns;
    private long steps;

    public Preparation(
            Gpu gpu,
            Region tables,
            Region scratch,
            Shape shape,
            Shifts shifts,
            ParameterFile file,
            Granularity sizes,
            Loops loops) {
        this.shape = shape;
        this.shifts = shifts;
        this.file = file;
        this.loops = loops;
        this.size = 1 << shape.logDomain();
        this.variables = shape.inputs() + shape.aux();
        this.tile = new PointTile(gpu, scratch, PointTransform.logTile(shape.logDomain(), sizes));
        this.transform = new PointTransform(gpu, tables, scratch, tile, shape.logDomain(), sizes);
        this.columns = new ColumnSums(gpu, tables, scratch, shape, tile);
    }

    /** What it pins: a vector of points for K, one for each side that has shifts, and one to eliminate variables in. */
    public static long hostBytes(Shape shape, Shifts shifts) {
        int vectors = 1 + Math.max(1, shifts.sides().size() + (Elimination.paysFor(shape) ? 1 : 0));
        return vectors * vectorBytes(shape);
    }

    public void write(PreparedWriter out, Resources owner, DoubleConsumer progress) {
        List<Shifts.Side> sides = shifts.sides();
        Elimination elimination = out.elimination();
        long allSteps = 2L * (1 + sides.size()) * transform.steps()
                + (elimination.isEmpty() ? 0 : 2L * Math.ceilDiv(variables, tile.size()) * STEPS_TO_ELIMINATE);
        Runnable step = () -> progress.accept(++steps / (allSteps + 1.0));
        MemorySegment staging = owner.pinnedMemory((long) tile.size() * POINT_BYTES);
        MemorySegment g = owner.pinnedMemory(vectorBytes(shape));
        MemorySegment k = owner.pinnedMemory(vectorBytes(shape));
        readAll(Section.H, g);
        slice(g, size - 1, 1).copyFrom(IDENTITY);
        copy(g, k);
        transform.weigh(k, Fr.of(size).inverse().square().negate());
        transform.transform(k, -1, loops, step);
        transform.transform(g, -1, loops, step);
        put(out, Section.H, 0, slice(g, 0, (long) shape.constraints() + shape.inputs()));

        Map<Shifts.Side, MemorySegment> leftOut = new EnumMap<>(Shifts.Side.class);
        for (Shifts.Side side : sides) {
            leftOut.put(side, leftOut.isEmpty() ? g : copy(g, owner.pinnedMemory(vectorBytes(shape))));
        }
        leftOut.forEach((side, vector) -> leaveOut(side, vector, step));

        if (elimination.isEmpty()) {
            fold(leftOut, k, staging, (points, first) -> put(out, Section.L, first, points));
            return;
        }
        MemorySegment byVariable = sides.isEmpty() ? g : owner.pinnedMemory(vectorBytes(shape));
        fold(
                leftOut,
                k,
                staging,
                (points, first) ->
                        byVariable.asSlice((long) first * POINT_BYTES).copyFrom(points));
        eliminate(Section.L, byVariable, staging, out, step);
        readAll(Section.A, k);
        spreadSectionA(k, byVariable);
        eliminate(Section.A, byVariable, staging, out, step);
    }

    private static long vectorBytes(Shape shape) {
        return POINT_BYTES * Math.max(1L << shape.logDomain(), shape.inputs() + shape.aux());
    }

    /** From G to the points for what one side's shifts leave out of the rows' scalars. */
    private void leaveOut(Shifts.Side side, MemorySegment vector, Runnable step) {
        transform.shift(vector, shifts.overDomain(side));
        transform.transform(vector, 1, loops, step);
        transform.weigh(vector, Fr.of(size).inverse().pow(3));
        transform.transform(vector, -1, loops, step);
    }

    private MemorySegment copy(MemorySegment source, MemorySegment target) {
        loops.forRanges(
                size, GRAIN, (from, to) -> slice(target, from, to - from).copyFrom(slice(source, from, to - from)));
        return target;
    }

    /** Gives the points of section l, a tile of variables at a time. */
    private void fold(
            Map<Shifts.Side, MemorySegment> leftOut,
            MemorySegment k,
            MemorySegment staging,
            ObjIntConsumer<MemorySegment> sink) {
        for (int from = 0; from < variables; from += tile.size()) {
            int to = Math.min(variables, from + tile.size());
            ColumnSums.Range sums = columns.range(from, to, staging, loops);
            int firstAux = Math.max(from, shape.inputs());
            if (firstAux < to) {
                read(Section.L, firstAux - shape.inputs(), slice(staging, 0, to - firstAux));
                sums.addTile(firstAux);
            }
            leftOut.forEach((side, points) -> {
                sums.add(side == Shifts.Side.A ? Template::b : Template::a, points);
                if (side == Shifts.Side.B) {
                    sums.addInputRows(points);
                }
            });
            sums.add(Template::c, k);
            sink.accept(sums.finish(), from);
        }
    }

    /** Writes a section from a point for each variable, with those of the eliminated ones shared out. */
    private void eliminate(
            Section section, MemorySegment points, MemorySegment staging, PreparedWriter out, Runnable step) {
        for (int from = 0; from < variables; from += tile.size()) {
            int to = Math.min(variables, from + tile.size());
            ColumnSums.Range sums = columns.range(from, to, staging, loops);
            tile.upload(0, slice(points, from, to - from));
            sums.addTile(from);
            sums.add(Template::a, points, (placement, row) -> {
                int target = out.elimination().target(placement, row);
                return target < 0 ? target : shape.inputs() + target;
            });
            put(out, section, from, sums.finish());
            IntStream.range(0, STEPS_TO_ELIMINATE).forEach(_ -> step.run());
        }
    }

    /** A variable that does not occur in A gets the identity. */
    private void spreadSectionA(MemorySegment packed, MemorySegment byVariable) {
        var present = new RankedBits(Densities.of(shape).auxA(), shape.aux());
        loops.forRanges(variables, GRAIN, (from, to) -> {
            for (int number = (int) from; number < to; number++) {
                int aux = number - shape.inputs();
                boolean occurs = aux < 0 || present.contains(aux);
                int point = aux < 0 ? number : shape.inputs() + present.rank(aux);
                slice(byVariable, number, 1).copyFrom(occurs ? slice(packed, point, 1) : IDENTITY);
            }
        });
    }

    private void readAll(Section section, MemorySegment vector) {
        for (int first = 0; first < file.count(section); first += tile.size()) {
            read(section, first, slice(vector, first, Math.min(tile.size(), file.count(section) - first)));
        }
    }

    /** Checks the points on the card, and leaves them in the tile too. */
    private void read(Section section, int first, MemorySegment target) {
        int count = (int) (target.byteSize() / POINT_BYTES);
        loops.forRanges(count, GRAIN, (from, to) -> file.read(section, first + from, slice(target, from, to - from)));
        tile.upload(0, target);
        tile.tryDecode(count).ifPresent(bad -> {
            throw file.damagedAt(section, (long) first + bad);
        });
    }

    private void put(PreparedWriter out, Section section, int first, MemorySegment points) {
        loops.forRanges(
                points.byteSize() / POINT_BYTES,
                GRAIN,
                (from, to) -> out.put(section, first + (int) from, slice(points, from, to - from)));
    }
}
