package sluice.gpu.cuda;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import sluice.gpu.cuda.driver.FaultDrill;
import sluice.gpu.cuda.driver.Futures;
import sluice.gpu.cuda.driver.Gpu;
import sluice.gpu.cuda.driver.Slices;
import sluice.gpu.cuda.memory.Bases;
import sluice.gpu.cuda.memory.Granularity;
import sluice.gpu.cuda.memory.Region;
import sluice.gpu.cuda.msm.BitMsm;
import sluice.gpu.cuda.msm.Msm;
import sluice.gpu.cuda.msm.Windows;
import sluice.gpu.cuda.ntt.Ntt;
import sluice.groth16.curve.Point;
import sluice.groth16.field.Fr;
import sluice.groth16.prover.Checkpoint.Phase;
import sluice.groth16.prover.GroupSums;
import sluice.groth16.shape.Witness;
import sluice.groth16.shape.WitnessLayout;

/**
 * The steps from witnesses to their sums, laid out in device memory. Building one does not touch the card.
 *
 * <p>The scratch holds the quotient's two vectors. Every sum, and the loader, reuses the second of them.
 */
final class Pipeline {
    private static final long UPLOAD_SLICE_BYTES = 256 << 20;

    /** Sums of small circuits may take this much scratch, though their vectors are shorter. */
    private static final long LEAST_ROOM_FOR_SUMS = 512 << 20;

    private final Gpu gpu;
    private final int logDomain;
    private final long bitmapBytes;
    private final long scalars;
    private final long bitmaps;
    private final long first;
    private final long second;
    private final DeviceQuotient quotient;
    private final Msm h;
    private final WitnessSums l;
    private final WitnessSums a;
    private final WitnessSums b;
    private final BaseLoader loader;

    private record WitnessSums(Msm scalars, BitMsm bits) {}

    /** The sums of one witness that it does not share with others. */
    private record OwnSums(
            CompletableFuture<Point> h,
            CompletableFuture<Point> l,
            CompletableFuture<Point> a,
            CompletableFuture<Point> b) {}

    Pipeline(Gpu gpu, Region tables, Region scratch, CircuitPlan plan) {
        WitnessLayout layout = plan.shape().witnessLayout();
        this.gpu = gpu;
        this.logDomain = plan.shape().logDomain();
        this.bitmapBytes = layout.bitmapBytes();
        this.scalars = scratch.take(layout.bitmapOffset());
        this.bitmaps = scratch.take(BitMsm.MOST_WITNESSES * bitmapBytes);
        this.first = scratch.take((long) Fr.BYTES << logDomain);
        this.second = scratch.take((long) Fr.BYTES << logDomain);
        var rows = new DeviceShape(gpu, tables, plan.shape(), plan.scalarAux());
        var ntt = new Ntt(gpu, tables, logDomain, plan.sizes());
        this.quotient = plan.prepared()
                ? new RowQuotient(rows, ntt, logDomain)
                : new CosetQuotient(gpu, tables, rows, ntt, logDomain);
        this.h = msm(tables, scratch, plan.h(), plan.sizes());
        this.l = witnessSums(tables, scratch, plan.l(), plan.sizes());
        this.a = witnessSums(tables, scratch, plan.a(), plan.sizes());
        this.b = witnessSums(tables, scratch, plan.b(), plan.sizes());
        int mostPoints = plan.sections().stream()
                .mapToInt(section -> section.scalarPoints().size())
                .max()
                .orElseThrow();
        this.loader = new BaseLoader(gpu, scratch.reuseFrom(second), plan.sizes(), mostPoints);
    }

    static long roomForSums(int logDomain) {
        return Math.max(LEAST_ROOM_FOR_SUMS, (long) Fr.BYTES << logDomain);
    }

    BaseLoader loader() {
        return loader;
    }

    /** Proves the first witness, and as many of the next as are wanted and can share one pass over the bits. */
    List<GroupSums> prove(List<Witness> witnesses, Bases bases, Slices slices, BooleanSupplier wantsMore) {
        int most = Math.min(witnesses.size(), BitMsm.MOST_WITNESSES);
        List<OwnSums> own = new ArrayList<>();
        for (int i = 0; i < most && (i == 0 || wantsMore.getAsBoolean()); i++) {
            own.add(ownSums(witnesses.get(i), bitmaps + i * bitmapBytes, bases, slices));
        }
        int count = own.size();
        Runnable slice = () -> slices.next(Phase.WITNESS_SUMS);
        List<Point> bitsL = l.bits().sums(bases, bitmaps, bitmapBytes, count, slice);
        List<Point> bitsA = a.bits().sums(bases, bitmaps, bitmapBytes, count, slice);
        List<Point> bitsB = b.bits().sums(bases, bitmaps, bitmapBytes, count, slice);
        return IntStream.range(0, count)
                .mapToObj(i -> new GroupSums(
                        Futures.join(own.get(i).a()).add(bitsA.get(i)).encode(),
                        Futures.join(own.get(i).b()).add(bitsB.get(i)).encode(),
                        Futures.join(own.get(i).l())
                                .add(bitsL.get(i))
                                .add(Futures.join(own.get(i).h()))
                                .encode()))
                .toList();
    }

    private OwnSums ownSums(Witness witness, long bitmap, Bases bases, Slices slices) {
        upload(scalars, witness.scalars(), slices);
        upload(bitmap, witness.bitmap(), slices);
        FaultDrill.strikeIfAsked(gpu);
        quotient.compute(scalars, bitmap, first, second, slices);
        Runnable slice = () -> slices.next(Phase.WITNESS_SUMS);
        return new OwnSums(
                h.sum(bases, first, quotient.reversedBits(), () -> slices.next(Phase.QUOTIENT_SUM))
                        .thenApply(quotient::term),
                l.scalars().sum(bases, scalars, 0, slice),
                a.scalars().sum(bases, scalars, 0, slice),
                b.scalars().sum(bases, scalars, 0, slice));
    }

    private void upload(long target, MemorySegment source, Slices slices) {
        for (long at = 0; at < source.byteSize(); at += UPLOAD_SLICE_BYTES) {
            slices.next(Phase.UPLOAD);
            long bytes = Math.min(UPLOAD_SLICE_BYTES, source.byteSize() - at);
            gpu.upload(Gpu.Lane.COMPUTE, target + at, source.asSlice(at, bytes));
        }
    }

    private WitnessSums witnessSums(Region tables, Region scratch, SectionPlan section, Granularity sizes) {
        return new WitnessSums(
                msm(tables, scratch, section, sizes),
                new BitMsm(gpu, tables, scratch.reuseFrom(second), section.bits()));
    }

    private Msm msm(Region tables, Region scratch, SectionPlan section, Granularity sizes) {
        Windows windows = Windows.cheapest(section.scalars(), roomForSums(logDomain));
        return new Msm(gpu, tables, scratch.reuseFrom(second), section.scalars(), windows, sizes);
    }
}
