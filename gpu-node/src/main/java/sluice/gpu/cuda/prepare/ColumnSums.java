package sluice.gpu.cuda.prepare;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static sluice.gpu.cuda.prepare.PointTile.POINT_BYTES;
import static sluice.gpu.cuda.prepare.PointTile.slice;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.Function;
import sluice.gpu.cuda.driver.Gpu;
import sluice.gpu.cuda.memory.Region;
import sluice.gpu.cuda.memory.Subset;
import sluice.gpu.cuda.msm.Buckets;
import sluice.groth16.Loops;
import sluice.groth16.curve.Curve;
import sluice.groth16.field.Fr;
import sluice.groth16.shape.Matrix;
import sluice.groth16.shape.Placement;
import sluice.groth16.shape.Shape;
import sluice.groth16.shape.Template;

/**
 * For each of a tile's worth of variables, the sum over its terms in a matrix of the coefficient times a point of the
 * row. The host gathers the terms' points, and the card multiplies them and adds them to a bucket for each variable.
 * Variables are numbered with the inputs first.
 */
final class ColumnSums {
    /** As in keys.cuh. */
    private static final int NEGATED = 1 << 31;

    private static final int GRAIN = 1 << 14;

    private final Gpu gpu;
    private final Shape shape;
    private final PointTile tile;
    private final long coefficients;
    private final long emptySubset;
    private final long keys;
    private final long which;
    private final long bases;
    private final long firstBad;
    private final Buckets buckets;

    /** Where a row's point lies in a vector, or -1 if it has none. */
    @FunctionalInterface
    interface PointOfRow {
        int find(Placement placement, int row);
    }

    ColumnSums(Gpu gpu, Region tables, Region scratch, Shape shape, PointTile tile) {
        this.gpu = gpu;
        this.shape = shape;
        this.tile = tile;
        this.coefficients = tables.table((long) Fr.BYTES * shape.coefficients().size(), table -> {
            for (int i = 0; i < shape.coefficients().size(); i++) {
                shape.coefficients().get(i).write(table, (long) i * Fr.BYTES);
            }
        });
        this.emptySubset = new Subset(new BitSet(), tile.size()).table(tables);
        this.keys = scratch.take((long) tile.size() * Integer.BYTES);
        this.which = scratch.take((long) tile.size() * Integer.BYTES);
        this.bases = scratch.take((long) tile.size() * POINT_BYTES);
        this.firstBad = scratch.take(Integer.BYTES);
        this.buckets = new Buckets(gpu, scratch, Curve.G1, tile.size(), tile.size(), 0);
    }

    /** Works with pinned host memory for a tile of points. */
    Range range(int from, int to, MemorySegment staging, Loops loops) {
        buckets.clear();
        return new Range(from, to, staging, loops);
    }

    /** The sums of some consecutive variables. */
    final class Range {
        private final int from;
        private final int to;
        private final MemorySegment staging;
        private final Loops loops;
        private final Terms signs = new Terms(false);
        private final Terms multiples = new Terms(true);

        private Range(int from, int to, MemorySegment staging, Loops loops) {
            this.from = from;
            this.to = to;
            this.staging = staging;
            this.loops = loops;
        }

        /** Adds the tile's encoded points, one to each variable from the given one on. */
        void addTile(int firstVariable) {
            int[] names = new int[to - firstVariable];
            Arrays.setAll(names, i -> firstVariable - from + i);
            addEncoded(names, names.length);
        }

        void add(Function<Template, Matrix> side, MemorySegment rowPoints) {
            add(side, rowPoints, (placement, row) -> placement.firstRow() + row);
        }

        void add(Function<Template, Matrix> side, MemorySegment rowPoints, PointOfRow pointOfRow) {
            int plusOne = shape.coefficients().indexOf(Fr.ONE);
            int minusOne = shape.coefficients().indexOf(Fr.ONE.negate());
            for (Placement placement : shape.placements()) {
                Matrix matrix = side.apply(placement.template());
                int rows = touches(placement) ? matrix.rows() : 0;
                for (int row = 0; row < rows; row++) {
                    int point = pointOfRow.find(placement, row);
                    for (int term = matrix.rowStarts()[row]; point >= 0 && term < matrix.rowStarts()[row + 1]; term++) {
                        int number = numberOf(placement.variable(matrix.variables()[term]));
                        int coefficient = matrix.coefficients()[term];
                        if (overlaps(number, 1)) {
                            Terms terms = coefficient == plusOne || coefficient == minusOne ? signs : multiples;
                            int key = (number - from) | (coefficient == minusOne ? NEGATED : 0);
                            terms.add(point, key, coefficient, rowPoints);
                        }
                    }
                }
            }
            signs.flush(rowPoints);
            multiples.flush(rowPoints);
        }

        /** The rows that follow the recorded ones, each with one input in A. */
        void addInputRows(MemorySegment rowPoints) {
            for (int input = from; input < Math.min(to, shape.inputs()); input++) {
                signs.add(shape.constraints() + input, input - from, 0, rowPoints);
            }
            signs.flush(rowPoints);
        }

        /** The encoded sums, in the staging memory. */
        MemorySegment finish() {
            MemorySegment sums = slice(staging, 0, to - from);
            tile.encode(buckets.addressOf(0), to - from);
            tile.download(0, sums);
            return sums;
        }

        private boolean touches(Placement placement) {
            return overlaps(placement.firstInput(), placement.template().inputs())
                    || overlaps(
                            numberOf(placement.firstAux()), placement.template().aux())
                    || Arrays.stream(placement.imports()).anyMatch(variable -> overlaps(numberOf(variable), 1));
        }

        private boolean overlaps(int first, int count) {
            return first < to && first + count > from;
        }

        private int numberOf(int variable) {
            return variable < 0 ? ~variable : shape.inputs() + variable;
        }

        /** The staging memory is free afterwards. A fault in these points shows when the sums are loaded. */
        private void addEncoded(int[] names, int count) {
            upload(keys, names, count);
            gpu.launch("g1_decode_points", count, tile.encoded(), 0, count, emptySubset, 0, 1, bases, firstBad);
            gpu.order(Gpu.Lane.COMPUTE, Gpu.Lane.SORT);
            buckets.add(bases, count, keys, 1, 0, to - from);
        }

        private void upload(long target, int[] values, int count) {
            gpu.finish(Gpu.Lane.COMPUTE);
            MemorySegment.copy(values, 0, staging, JAVA_INT, 0, count);
            gpu.upload(Gpu.Lane.COMPUTE, target, staging.asSlice(0, (long) count * Integer.BYTES));
            gpu.finish(Gpu.Lane.COMPUTE);
        }

        /** Terms that wait for a tile to fill. Those that need a multiplication go apart, so that warps stay full. */
        private final class Terms {
            private final boolean scaled;
            private final int[] rows = new int[tile.size()];
            private final int[] names = new int[tile.size()];
            private final int[] factors = new int[tile.size()];
            private int count;

            Terms(boolean scaled) {
                this.scaled = scaled;
            }

            void add(int row, int key, int coefficient, MemorySegment rowPoints) {
                rows[count] = row;
                names[count] = key;
                factors[count++] = coefficient;
                if (count == rows.length) {
                    flush(rowPoints);
                }
            }

            void flush(MemorySegment rowPoints) {
                if (count == 0) {
                    return;
                }
                loops.forRanges(count, GRAIN, (start, end) -> {
                    for (int i = (int) start; i < end; i++) {
                        slice(staging, i, 1).copyFrom(slice(rowPoints, rows[i], 1));
                    }
                });
                tile.upload(0, slice(staging, 0, count));
                if (scaled) {
                    tile.decode(count);
                    upload(which, factors, count);
                    gpu.launch("scale_points", count, tile.points(), count, coefficients, which);
                    tile.encode(tile.points(), count);
                }
                addEncoded(names, count);
                count = 0;
            }
        }
    }
}
