package sluice.groth16.prover;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import sluice.groth16.Loops;
import sluice.groth16.Workers;
import sluice.groth16.blst.NativeMemory;
import sluice.groth16.curve.Curve;
import sluice.groth16.curve.Point;
import sluice.groth16.curve.PointSum;
import sluice.groth16.field.Domain;
import sluice.groth16.field.Fr;
import sluice.groth16.field.Transform;
import sluice.groth16.params.ParameterFile;
import sluice.groth16.params.ParameterFile.Section;
import sluice.groth16.prover.Checkpoint.Phase;
import sluice.groth16.shape.Densities;
import sluice.groth16.shape.Placement;
import sluice.groth16.shape.Rows;
import sluice.groth16.shape.Shape;
import sluice.groth16.shape.Solver;
import sluice.groth16.shape.Witness;

/** A circuit's bases in host memory. The working vectors are allocated for each proof and freed after it. */
final class CpuCircuit implements LoadedCircuit {
    private static final int POINTS_PER_READ = 1 << 12;

    private final Shape shape;
    private final Densities densities;
    private final Threads threads;
    private final Arena arena;
    private final Domain domain;
    private final Transform transform;
    private final MemorySegment h;
    private final Bases l;
    private final Bases a;
    private final Bases b;

    /** A backend's threads, and how long they work between checkpoints. */
    record Threads(Workers workers, Duration slice) {
        Loops during(Phase phase, Checkpoint checkpoint) {
            return workers.sliced(slice, () -> checkpoint.before(phase));
        }
    }

    /** One point for each of the given inputs, then one for each of the given aux variables. */
    private record Bases(Curve curve, MemorySegment points, BitSet inputs, BitSet aux) {}

    private CpuCircuit(Shape shape, ParameterFile file, Threads threads, Arena arena, Checkpoint checkpoint) {
        this.shape = shape;
        this.densities = Densities.of(shape);
        file.requireFits(shape, densities);
        this.threads = threads;
        this.arena = arena;
        this.domain = new Domain(shape.logDomain());
        Loops loops = threads.during(Phase.LOAD, checkpoint);
        BitSet everyAux = new BitSet();
        everyAux.set(0, shape.aux());
        this.h = read(file, Section.H, arena, loops);
        this.l = new Bases(Curve.G1, read(file, Section.L, arena, loops), new BitSet(), everyAux);
        this.a = new Bases(Curve.G1, read(file, Section.A, arena, loops), densities.inputsA(), densities.auxA());
        this.b = new Bases(Curve.G2, read(file, Section.B_G2, arena, loops), densities.inputsB(), densities.auxB());
        this.transform = new Transform(domain, arena, loops);
    }

    @SuppressWarnings("MustBeClosedChecker") // The circuit owns the arena.
    static CpuCircuit load(Shape shape, ParameterFile file, Threads threads, Checkpoint checkpoint) {
        Arena arena = Arena.ofShared();
        try {
            return new CpuCircuit(shape, file, threads, arena, checkpoint);
        } catch (RuntimeException | Error e) {
            arena.close();
            throw e;
        }
    }

    /** The bases, the transform's tables, the quotient's three vectors, a solved witness, and one sum's queues. */
    static long hostBytes(Shape shape, Densities densities, int threads) {
        long size = 1L << shape.logDomain();
        return (size + shape.aux() + densities.countA()) * Curve.G1.pointBytes()
                + densities.countB() * Curve.G2.pointBytes()
                + 4 * size * Fr.BYTES
                + (shape.solver().isPresent() ? shape.fullLayout().bytes() : 0)
                + PointSum.workingBytes(Math.max(size, (long) shape.inputs() + shape.aux()), threads);
    }

    @Override
    public List<GroupSums> prove(List<Witness> witnesses, Checkpoint checkpoint) {
        if (!arena.scope().isAlive()) {
            throw new IllegalStateException("the circuit is closed");
        }
        return IntStream.range(0, witnesses.size())
                .takeWhile(i -> i == 0 || checkpoint.wantsMore())
                .mapToObj(i -> shape.solver()
                        .map(solver -> solvedSums(solver, witnesses.get(i), checkpoint))
                        .orElseGet(() -> sums(witnesses.get(i), checkpoint)))
                .toList();
    }

    @Override
    public long hostBytes() {
        return hostBytes(shape, densities, threads.workers().threads());
    }

    @Override
    public long deviceBytes() {
        return 0;
    }

    @Override
    public void close() {
        if (arena.scope().isAlive()) {
            arena.close();
        }
    }

    private GroupSums solvedSums(Solver solver, Witness partial, Checkpoint checkpoint) {
        try (Arena full = Arena.ofShared()) {
            Solver.Solution solution = solver.solve(partial, full, threads.during(Phase.ROWS, checkpoint));
            return solution.satisfied() ? sums(solution.witness(), checkpoint) : GroupSums.NONE;
        }
    }

    private GroupSums sums(Witness witness, Checkpoint checkpoint) {
        Point quotient = quotientSum(new Rows(shape, witness), checkpoint);
        Loops loops = threads.during(Phase.WITNESS_SUMS, checkpoint);
        return new GroupSums(
                witnessSum(a, witness, loops).encode(),
                witnessSum(b, witness, loops).encode(),
                witnessSum(l, witness, loops).add(quotient).encode());
    }

    private Point quotientSum(Rows rows, Checkpoint checkpoint) {
        try (Arena vectors = Arena.ofShared();
                PointSum sum = new PointSum(Curve.G1, h, threads.during(Phase.QUOTIENT_SUM, checkpoint))) {
            Quotient quotient = new Quotient(domain, transform, vectors);
            quotient.evaluateRows(rows, shape.constraints() + shape.inputs(), threads.during(Phase.ROWS, checkpoint));
            MemorySegment coefficients = quotient.divide(threads.during(Phase.TRANSFORMS, checkpoint));
            for (long i = 0; i < domain.size() - 1; i++) {
                sum.add(i, coefficients, i * Fr.BYTES);
            }
            return sum.total();
        }
    }

    private Point witnessSum(Bases bases, Witness witness, Loops loops) {
        MemorySegment scalars = witness.scalars();
        try (PointSum sum = new PointSum(bases.curve(), bases.points(), loops)) {
            long base = 0;
            for (int input : bases.inputs().stream().toArray()) {
                sum.add(base++, scalars, (long) input * Fr.BYTES);
            }
            long scalar = shape.inputs();
            for (Placement placement : shape.placements()) {
                for (int local = 0; local < placement.template().aux(); local++) {
                    int aux = placement.firstAux() + local;
                    boolean present = bases.aux().get(aux);
                    boolean full = placement.template().scalarAux().get(local);
                    if (present && full) {
                        sum.add(base, scalars, scalar * Fr.BYTES);
                    } else if (present && witness.bit(aux)) {
                        sum.add(base);
                    }
                    base += present ? 1 : 0;
                    scalar += full ? 1 : 0;
                }
            }
            return sum.total();
        }
    }

    private static MemorySegment read(ParameterFile file, Section section, Arena arena, Loops loops) {
        int size = section.pointBytes();
        MemorySegment points = NativeMemory.allocate(arena, file.count(section) * size);
        loops.forRanges(file.count(section), POINTS_PER_READ, (from, to) -> {
            MemorySegment part = points.asSlice(from * size, (to - from) * size);
            file.read(section, from, part);
            long bad = section.curve().decodeAll(part);
            if (bad >= 0) {
                throw file.damagedAt(section, from + bad);
            }
        });
        return points;
    }
}
