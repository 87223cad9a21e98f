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
import sluice.groth16.params.ParameterFile.Section;
import sluice.groth16.prover.Checkpoint.Phase;
import sluice.groth16.prover.GroupSums;
import sluice.groth16.shape.Witness;

/** The steps from witnesses to their sums, laid out in device memory. Building one does not touch the card. */
final class Pipeline {
    private final Gpu gpu;
    private final long bitmapBytes;
    private final long bitmaps;
    private final Workspace workspace;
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

    /** @param aside pinned host memory of the size that the plan asks for */
    Pipeline(Gpu gpu, Region tables, Region scratch, CircuitPlan plan, MemorySegment aside) {
        int logDomain = plan.shape().logDomain();
        this.gpu = gpu;
        this.bitmapBytes = plan.shape().witnessLayout().bitmapBytes();
        this.bitmaps = scratch.take(BitMsm.MOST_WITNESSES * bitmapBytes);
        var rows = new DeviceShape(gpu, tables, plan.shape(), plan.scalarAux());
        var ntt = new Ntt(gpu, tables, logDomain, plan.sizes());
        this.workspace = plan.oneVector()
                ? new OneVector(gpu, scratch, plan, rows, aside)
                : new TwoVectors(scratch, plan.shape());
        this.quotient = plan.prepared()
                ? new RowQuotient(gpu, rows, ntt, logDomain)
                : new CosetQuotient(gpu, tables, rows, ntt, logDomain);
        this.h = msm(tables, scratch, workspace.roomForQuotientSum(), plan.h(), plan.sizes());
        this.l = witnessSums(tables, scratch, plan.l(), plan.sizes());
        this.a = witnessSums(tables, scratch, plan.a(), plan.sizes());
        this.b = witnessSums(tables, scratch, plan.b(), plan.sizes());
        int mostPoints = plan.sections().stream()
                .mapToInt(section -> section.scalarPoints().size())
                .max()
                .orElseThrow();
        this.loader = new BaseLoader(gpu, scratch.reuseFrom(workspace.first()), plan.sizes(), mostPoints);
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
        workspace.start(witness.scalars(), slices);
        slices.upload(bitmap, witness.bitmap());
        FaultDrill.strikeIfAsked(gpu);
        quotient.compute(workspace, bitmap, slices);
        CompletableFuture<Point> ofQuotient =
                h.sum(bases, workspace.first(), quotient.reversedBits(), () -> slices.next(Phase.QUOTIENT_SUM));
        long scalars = workspace.allScalars(slices);
        Runnable slice = () -> slices.next(Phase.WITNESS_SUMS);
        return new OwnSums(
                ofQuotient.thenApply(quotient::term),
                l.scalars().sum(bases, scalars, 0, slice),
                a.scalars().sum(bases, scalars, 0, slice),
                b.scalars().sum(bases, scalars, 0, slice));
    }

    private WitnessSums witnessSums(Region tables, Region scratch, SectionPlan section, Granularity sizes) {
        Workspace.Room room = workspace.roomForWitnessSums();
        return new WitnessSums(
                msm(tables, scratch, room, section, sizes),
                new BitMsm(gpu, tables, scratch.reuseFrom(room.address()), section.bits()));
    }

    private Msm msm(Region tables, Region scratch, Workspace.Room room, SectionPlan section, Granularity sizes) {
        Windows windows = Windows.cheapest(section.scalars(), room.bytes());
        return new Msm(
                gpu,
                tables,
                scratch.reuseFrom(room.address()),
                section.scalars(),
                windows,
                sizes,
                section.section() != Section.H);
    }
}
