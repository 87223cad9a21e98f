package sluice.gpu.cuda;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import sluice.gpu.cuda.driver.FaultDrill;
import sluice.gpu.cuda.driver.Futures;
import sluice.gpu.cuda.driver.Gpu;
import sluice.gpu.cuda.driver.Slices;
import sluice.gpu.cuda.memory.BaseSet;
import sluice.gpu.cuda.memory.Bases;
import sluice.gpu.cuda.memory.Granularity;
import sluice.gpu.cuda.memory.Region;
import sluice.gpu.cuda.memory.Residency;
import sluice.gpu.cuda.msm.BitMsm;
import sluice.gpu.cuda.msm.BitPass;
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
    private final @Nullable DeviceSolver solver;
    private final DeviceQuotient quotient;
    private final Msm h;
    private final Msm l;
    private final Msm a;
    private final Msm b;
    private final BitMsm bitsOfL;
    private final BitMsm bitsOfA;
    private final BitMsm bitsOfB;
    private final List<BaseSet> ownSets;
    private final BaseLoader loader;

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
        var rows = new DeviceShape(gpu, tables, plan.rows(), plan.shifts());
        this.solver = plan.shape()
                .solver()
                .map(own ->
                        new DeviceSolver(gpu, tables, scratch, own, plan.rows().coefficients(), rows))
                .orElse(null);
        long ofBits = scratch.take(0);
        this.bitsOfL =
                new BitMsm(gpu, tables, scratch.reuseFrom(ofBits), plan.l().bits());
        this.bitsOfA =
                new BitMsm(gpu, tables, scratch.reuseFrom(ofBits), plan.a().bits());
        this.bitsOfB =
                new BitMsm(gpu, tables, scratch.reuseFrom(ofBits), plan.b().bits());
        scratch.skipToEnd();
        var ntt = new Ntt(gpu, tables, logDomain, plan.sizes());
        this.workspace = plan.oneVector()
                ? new OneVector(gpu, scratch, plan, rows, aside)
                : new TwoVectors(scratch, plan.shape());
        this.quotient = plan.prepared()
                ? new RowQuotient(gpu, rows, ntt, logDomain)
                : new CosetQuotient(gpu, tables, rows, ntt, logDomain);
        this.h = msm(tables, scratch, workspace.roomForQuotientSum(), plan.h(), plan.sizes());
        this.l = msm(tables, scratch, workspace.roomForWitnessSums(), plan.l(), plan.sizes());
        this.a = msm(tables, scratch, workspace.roomForWitnessSums(), plan.a(), plan.sizes());
        this.b = msm(tables, scratch, workspace.roomForWitnessSums(), plan.b(), plan.sizes());
        this.ownSets = plan.sections().stream().map(SectionPlan::scalars).toList();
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
        for (int i = 0; i < most; i++) {
            slices.upload(bitmaps + i * bitmapBytes, witnesses.get(i).bitmap());
        }
        var bits =
                new BitPass(bases, List.of(bitsOfL, bitsOfA, bitsOfB), new BitMsm.Bitmaps(bitmaps, bitmapBytes, most));
        List<Optional<OwnSums>> own = new ArrayList<>();
        for (int i = 0; i < most && (i == 0 || wantsMore.getAsBoolean()); i++) {
            long bitmap = bitmaps + i * bitmapBytes;
            List<Residency.Home> chunks = new ArrayList<>(bits.isStreamed() ? bits.makeDue(most - i) : List.of());
            ownSets.forEach(set -> chunks.addAll(bases.homesOf(set)));
            boolean satisfied = start(witnesses.get(i), bitmap, slices);
            bases.expect(satisfied ? chunks : List.of());
            own.add(satisfied ? Optional.of(ownSums(bitmap, bases, bits, slices)) : Optional.empty());
        }
        bases.expect(bits.makeDue(1));
        bits.catchUp(() -> slices.next(Phase.WITNESS_SUMS));
        return IntStream.range(0, own.size())
                .mapToObj(i -> own.get(i).map(sums -> total(sums, bits, i)).orElse(GroupSums.NONE))
                .toList();
    }

    /** Returns false if the witness is partial, and turns out not to satisfy the circuit. */
    private boolean start(Witness witness, long bitmap, Slices slices) {
        if (solver == null) {
            workspace.start(witness.scalars(), slices);
        } else if (solver.solve(witness.scalars(), bitmap, workspace.roomToSolve(), slices)) {
            workspace.startSolved(slices);
        } else {
            return false;
        }
        return true;
    }

    private OwnSums ownSums(long bitmap, Bases bases, BitPass bits, Slices slices) {
        FaultDrill.strikeIfAsked(gpu);
        Runnable slice = () -> slices.next(Phase.WITNESS_SUMS);
        quotient.compute(workspace, bitmap, slices, () -> {
            slices.next(Phase.TRANSFORMS);
            bits.step();
        });
        bits.catchUp(slice);
        CompletableFuture<Point> ofQuotient =
                h.sum(bases, workspace.first(), quotient.reversedBits(), () -> slices.next(Phase.QUOTIENT_SUM));
        long scalars = workspace.allScalars(slices);
        return new OwnSums(
                ofQuotient.thenApply(quotient::term),
                l.sum(bases, scalars, 0, slice),
                a.sum(bases, scalars, 0, slice),
                b.sum(bases, scalars, 0, slice));
    }

    private GroupSums total(OwnSums own, BitPass bits, int witness) {
        return new GroupSums(
                Futures.join(own.a()).add(bits.sum(bitsOfA, witness)).encode(),
                Futures.join(own.b()).add(bits.sum(bitsOfB, witness)).encode(),
                Futures.join(own.l())
                        .add(bits.sum(bitsOfL, witness))
                        .add(Futures.join(own.h()))
                        .encode());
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
