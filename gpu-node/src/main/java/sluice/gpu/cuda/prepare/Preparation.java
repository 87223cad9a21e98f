package sluice.gpu.cuda.prepare;

import static sluice.gpu.cuda.prepare.PointTile.POINT_BYTES;
import static sluice.gpu.cuda.prepare.PointTile.slice;

import java.lang.foreign.MemorySegment;
import java.util.BitSet;
import java.util.function.DoubleConsumer;
import sluice.gpu.cuda.driver.Gpu;
import sluice.gpu.cuda.driver.Resources;
import sluice.gpu.cuda.memory.Granularity;
import sluice.gpu.cuda.memory.Region;
import sluice.groth16.Loops;
import sluice.groth16.curve.Curve;
import sluice.groth16.curve.Point;
import sluice.groth16.field.Fr;
import sluice.groth16.params.ParameterFile;
import sluice.groth16.params.ParameterFile.Section;
import sluice.groth16.params.PreparedFile;
import sluice.groth16.params.PreparedWriter;
import sluice.groth16.shape.Placement;
import sluice.groth16.shape.Shape;
import sluice.groth16.shape.Template;

/** Makes the points of a {@link PreparedFile} from the public ones, in four transforms. The names are docs/formats.md's. */
public final class Preparation {
    private static final int TRANSFORMS = 4;
    private static final int GRAIN = 1 << 16;
    private static final MemorySegment IDENTITY =
            MemorySegment.ofArray(Point.infinity(Curve.G1).encode());

    private final Shape shape;
    private final ParameterFile file;
    private final Loops loops;
    private final int size;
    private final PointTile tile;
    private final PointTransform transform;
    private final ColumnSums columns;
    private long steps;

    public Preparation(
            Gpu gpu, Region tables, Region scratch, Shape shape, ParameterFile file, Granularity sizes, Loops loops) {
        this.shape = shape;
        this.file = file;
        this.loops = loops;
        this.size = 1 << shape.logDomain();
        this.tile = new PointTile(gpu, scratch, PointTransform.logTile(shape.logDomain(), sizes));
        this.transform = new PointTransform(gpu, tables, scratch, tile, shape.logDomain(), sizes);
        this.columns = new ColumnSums(gpu, tables, scratch, shape, tile);
    }

    /** It pins two vectors of points on the host, and a tile. */
    public void write(PreparedWriter out, Resources owner, DoubleConsumer progress) {
        Runnable step = () -> progress.accept((double) ++steps / (TRANSFORMS * transform.steps() + 1));
        MemorySegment w = owner.pinnedMemory((long) size * POINT_BYTES);
        MemorySegment k = owner.pinnedMemory((long) size * POINT_BYTES);
        for (int first = 0; first < size; first += tile.size()) {
            read(Section.H, first, slice(w, first, Math.min(tile.size(), size - 1 - first)));
        }
        slice(w, size - 1, 1).copyFrom(IDENTITY);
        loops.forRanges(size, GRAIN, (from, to) -> slice(k, from, to - from).copyFrom(slice(w, from, to - from)));

        Fr overSize = Fr.of(size).inverse();
        transform.weigh(k, overSize.square().negate());
        transform.transform(k, -1, loops, step);

        transform.transform(w, -1, loops, step);
        put(out, Section.H, 0, slice(w, 0, (long) shape.constraints() + shape.inputs()));
        keepShiftedRows(w);
        transform.transform(w, 1, loops, step);
        transform.weigh(w, overSize.pow(3));
        transform.transform(w, -1, loops, step);

        fold(w, k, owner.pinnedMemory((long) tile.size() * POINT_BYTES), out);
    }

    private void keepShiftedRows(MemorySegment vector) {
        BitSet shifted = new BitSet(size);
        for (Placement placement : shape.placements()) {
            for (int row = 0; row < placement.template().rows(); row++) {
                shifted.set(placement.firstRow() + row, PreparedFile.shifts(placement.template(), row));
            }
        }
        loops.forRanges(size, GRAIN, (from, to) -> {
            for (int row = (int) from; row < to; row++) {
                if (!shifted.get(row)) {
                    slice(vector, row, 1).copyFrom(IDENTITY);
                }
            }
        });
    }

    private void fold(MemorySegment w, MemorySegment k, MemorySegment staging, PreparedWriter out) {
        int variables = shape.inputs() + shape.aux();
        for (int from = 0; from < variables; from += tile.size()) {
            int to = Math.min(variables, from + tile.size());
            ColumnSums.Range sums = columns.range(from, to, staging, loops);
            int firstAux = Math.max(from, shape.inputs());
            if (firstAux < to) {
                read(Section.L, firstAux - shape.inputs(), slice(staging, 0, to - firstAux));
                sums.addTile(firstAux);
            }
            sums.add(Template::b, w);
            sums.add(Template::c, k);
            put(out, Section.L, from, sums.finish());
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
                (from, to) -> out.put(section, first + from, slice(points, from, to - from)));
    }
}
