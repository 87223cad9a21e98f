package sluice.gpu.cuda;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sluice.gpu.cuda.driver.Gpu;
import sluice.gpu.cuda.driver.Slices;
import sluice.gpu.cuda.memory.Region;
import sluice.groth16.field.Fr;
import sluice.groth16.prover.Checkpoint.Phase;
import sluice.groth16.shape.Derivation;
import sluice.groth16.shape.Matrix;
import sluice.groth16.shape.Solver;

/**
 * Completes a partial witness on the card, by solve.cuh, and checks its rows. For a WindowPoSt that is all the hashing: a
 * chain is one Merkle path, and its last step compares the root.
 */
final class DeviceSolver {
    // As in solve.cuh.
    private static final int CHECKS = -1;
    private static final int SUBTRACTS = 1 << 31;
    private static final int STEP_BYTES = 4 * Integer.BYTES;

    private final Gpu gpu;
    private final DeviceCoefficients coefficients;
    private final long coefficientTable;
    private final int givenCount;
    private final long places;
    private final long given;
    private final long satisfied;
    private final List<Launch> launches = new ArrayList<>();

    /** A template's chains of one length. */
    private record Launch(TemplateTables template, long steps, int chains, int length, long terms) {}

    DeviceSolver(
            Gpu gpu, Region tables, Region scratch, Solver solver, DeviceCoefficients coefficients, DeviceShape rows) {
        this.gpu = gpu;
        this.coefficients = coefficients;
        this.coefficientTable = rows.coefficients();
        this.givenCount = Math.toIntExact(solver.layout().scalars());
        this.places = tables.table(
                (long) givenCount * Integer.BYTES, table -> table.copyFrom(MemorySegment.ofArray(solver.places())));
        this.given = scratch.take((long) givenCount * Fr.BYTES);
        this.satisfied = scratch.take(Integer.BYTES);
        for (TemplateTables template : rows.templates()) {
            solver.derivation(template.template()).chains().stream()
                    .collect(Collectors.groupingBy(List::size, TreeMap::new, Collectors.toList()))
                    .forEach((length, chains) -> launches.add(layOut(tables, template, chains, length)));
        }
    }

    /** Writes all the scalars at an address, and returns whether they satisfy every row. */
    boolean solve(MemorySegment givenScalars, long bitmap, long scalars, Slices slices) {
        slices.upload(given, givenScalars);
        gpu.fill(Gpu.Lane.COMPUTE, satisfied, Integer.BYTES, 1);
        gpu.launch("place_scalars", givenCount, given, places, givenCount, scalars);
        for (Launch launch : launches) {
            slices.next(Phase.UPLOAD);
            TemplateTables template = launch.template;
            gpu.launch(
                    "solve_chains",
                    (long) launch.chains * template.copies(),
                    launch.steps,
                    launch.chains,
                    launch.length,
                    launch.terms,
                    template.placementsFrom(0),
                    template.copies(),
                    template.imports(),
                    bitmap,
                    coefficientTable,
                    scalars,
                    satisfied);
        }
        return gpu.downloadInt(satisfied) != 0;
    }

    private Launch layOut(Region tables, TemplateTables template, List<List<Derivation.Step>> chains, int length) {
        List<Derivation.Step> steps = chains.stream().flatMap(List::stream).toList();
        long terms = steps.stream()
                .mapToLong(step ->
                        sides(template).mapToInt(side -> side.terms(step.row())).sum())
                .sum();
        long stepBytes = (steps.size() + 1L) * STEP_BYTES;
        long address = tables.table(
                stepBytes + terms * Long.BYTES, table -> write(template, steps, table, table.asSlice(stepBytes)));
        return new Launch(template, address, chains.size(), length, address + stepBytes);
    }

    /** A last, empty step says where the terms end. */
    private void write(TemplateTables template, List<Derivation.Step> steps, MemorySegment table, MemorySegment terms) {
        Matrix c = template.template().c();
        List<Matrix> sides = sides(template).toList();
        long field = 0;
        int written = 0;
        for (Derivation.Step step : steps) {
            for (int i = 0; i < sides.size(); i++) {
                Matrix side = sides.get(i);
                table.setAtIndex(JAVA_INT, field++, written);
                for (int term = side.rowStarts()[step.row()]; term < side.rowStarts()[step.row() + 1]; term++) {
                    if (i < sides.size() - 1 || term != step.term()) {
                        terms.setAtIndex(JAVA_INT, 2L * written, template.plan().local(side.variables()[term]));
                        terms.setAtIndex(JAVA_INT, 2L * written++ + 1, coefficients.place(side.coefficients()[term]));
                    }
                }
            }
            int target = CHECKS;
            if (step.derives()) {
                boolean subtracts = coefficients.small(c.coefficients()[step.term()]) < 0;
                target = template.plan().rankOfScalar(c.variables()[step.term()]) | (subtracts ? SUBTRACTS : 0);
            }
            table.setAtIndex(JAVA_INT, field++, target);
        }
        table.setAtIndex(JAVA_INT, field, written);
    }

    private static Stream<Matrix> sides(TemplateTables tables) {
        return Stream.of(
                tables.template().a(), tables.template().b(), tables.template().c());
    }
}
