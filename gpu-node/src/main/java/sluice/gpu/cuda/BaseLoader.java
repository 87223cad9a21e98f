package sluice.gpu.cuda;

import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import sluice.gpu.cuda.driver.Futures;
import sluice.gpu.cuda.driver.Gpu;
import sluice.gpu.cuda.driver.Resources;
import sluice.gpu.cuda.memory.Bases;
import sluice.gpu.cuda.memory.Granularity;
import sluice.gpu.cuda.memory.Region;
import sluice.gpu.cuda.memory.Subset;
import sluice.gpu.cuda.msm.GroupKernels;
import sluice.groth16.curve.Curve;

/** Brings a section's points to their homes. Several threads read ahead, while the card decodes, checks and splits. */
final class BaseLoader {
    private static final int READERS = 8;

    private final Gpu gpu;
    private final int piecePoints;
    private final long encoded;
    private final long decoded;
    private final long firstBad;
    private final long subset;

    /** Fills the target with encoded points. Several threads call it at once. */
    @FunctionalInterface
    interface Source {
        void read(int firstPoint, MemorySegment target);
    }

    private record Piece(int first, int count, MemorySegment buffer, CompletableFuture<Void> read) {}

    /** Lays out scratch for sections of up to so many points. */
    BaseLoader(Gpu gpu, Region scratch, Granularity sizes, int mostPoints) {
        this.gpu = gpu;
        this.piecePoints = Math.min(sizes.piecePoints(), Math.ceilDiv(mostPoints, Long.SIZE) * Long.SIZE);
        this.encoded = scratch.take((long) piecePoints * Curve.G2.pointBytes());
        this.decoded = scratch.take((long) piecePoints * Curve.G2.pointBytes());
        this.firstBad = scratch.take(Integer.BYTES);
        this.subset = scratch.take(Subset.tableBytes(mostPoints));
    }

    /** Returns the first point that is not on the curve, if there is one; loading stops there. */
    OptionalInt load(SectionPlan plan, Source source, boolean mayBeIdentity, Bases bases, Runnable beforeEachPiece) {
        Subset scalarPoints = plan.scalarPoints();
        int points = scalarPoints.size();
        // The readers close first, and that waits for them, so none outlives its buffer.
        try (Resources buffers = new Resources(gpu);
                ExecutorService readers = Executors.newFixedThreadPool(READERS)) {
            MemorySegment table = buffers.hostMemory(Subset.tableBytes(points));
            scalarPoints.writeTable(table);
            gpu.upload(Gpu.Lane.COMPUTE, subset, table);
            gpu.fill(Gpu.Lane.COMPUTE, firstBad, Integer.BYTES, 0xff);

            Deque<Piece> ahead = new ArrayDeque<>();
            int requested = 0;
            for (; requested < points && ahead.size() < READERS; requested += piecePoints) {
                MemorySegment buffer =
                        buffers.pin(buffers.hostMemory(plan.scalars().bytes(piecePoints)));
                ahead.add(request(plan, source, readers, requested, buffer));
            }
            for (int scalarsDone = 0; !ahead.isEmpty(); requested += piecePoints) {
                beforeEachPiece.run();
                Piece piece = ahead.remove();
                int scalars = scalarPoints.membersIn(piece.first(), piece.first() + piece.count());
                int bad = decode(plan.section().curve(), piece, scalars, mayBeIdentity);
                if (bad >= 0) {
                    return OptionalInt.of(bad);
                }
                if (requested < points) {
                    ahead.add(request(plan, source, readers, requested, piece.buffer()));
                }
                bases.store(plan.scalars(), scalarsDone, scalars, decoded);
                long bits = decoded + plan.scalars().bytes(scalars);
                bases.store(plan.bits(), piece.first() - scalarsDone, piece.count() - scalars, bits);
                scalarsDone += scalars;
            }
            return OptionalInt.empty();
        }
    }

    private Piece request(SectionPlan plan, Source source, ExecutorService readers, int first, MemorySegment buffer) {
        int count = Math.min(piecePoints, plan.scalarPoints().size() - first);
        MemorySegment target = buffer.asSlice(0, plan.scalars().bytes(count));
        return new Piece(first, count, buffer, CompletableFuture.runAsync(() -> source.read(first, target), readers));
    }

    /** Returns the first bad point, or -1. The piece's buffer is free again afterwards. */
    private int decode(Curve curve, Piece piece, int scalars, boolean mayBeIdentity) {
        Futures.join(piece.read());
        gpu.upload(Gpu.Lane.COMPUTE, encoded, piece.buffer().asSlice(0, (long) piece.count() * curve.pointBytes()));
        gpu.launch(
                GroupKernels.of(curve, "decode_points"),
                piece.count(),
                encoded,
                piece.first(),
                piece.count(),
                subset,
                scalars,
                mayBeIdentity ? 1 : 0,
                decoded,
                firstBad);
        return gpu.downloadInt(firstBad);
    }
}
