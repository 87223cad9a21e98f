package sluice.gpu.cuda;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import sluice.gpu.cuda.driver.Gpu;
import sluice.gpu.cuda.driver.Slices;
import sluice.gpu.cuda.memory.Region;
import sluice.groth16.field.Fr;
import sluice.groth16.params.Shifts;
import sluice.groth16.prover.Checkpoint.Phase;
import sluice.groth16.shape.Placement;
import sluice.groth16.shape.Shape;

/** A circuit's A and B matrices in the form that rows.cuh evaluates. C is not needed: a satisfied row has c = a·b. */
final class DeviceShape {
    /** In place of a vector that is not wanted. */
    static final long NONE = 0;

    /** A warp's threads read the variables of this many placements at most, which lie far apart in memory. */
    private static final int MOST_COPIES_AT_ONCE = 20;

    private final Gpu gpu;
    private final Shape shape;
    private final long coefficients;
    private final List<TemplateTables> templates = new ArrayList<>();
    private final int sharedScalars;
    private final List<Launch> launches = new ArrayList<>();

    /** What a row leaves in the vectors a and b, as in rows.cuh. */
    enum Output {
        /** Its values in A and in B. */
        VALUES,
        /** In a, its value in C divided by Montgomery's R. */
        PRODUCT,
        /** The first vector that is there becomes (A·b + B·a) / 2^32, with A and B less the row's shifts. */
        CROSS_PRODUCT
    }

    /** Some placements of one template, and the range of the witness's scalars that they allocate. */
    private record Launch(TemplateTables template, int firstCopy, int copies, int firstScalar, int scalars) {}

    DeviceShape(Gpu gpu, Region tables, RowPlan plan, Optional<Shifts> shifts) {
        this.gpu = gpu;
        this.shape = plan.shape();
        this.coefficients = plan.coefficients().table(tables);
        this.sharedScalars = plan.sharedScalars();
        for (TemplateRows template : plan.templates()) {
            templates.add(new TemplateTables(tables, plan, template, shifts));
            addLaunches(templates.getLast());
        }
        addLaunches(new TemplateTables(tables, plan, plan.inputRows(), shifts));
    }

    /** The address of their table. */
    long coefficients() {
        return coefficients;
    }

    /** Those of the shape. */
    List<TemplateTables> templates() {
        return templates;
    }

    /** As {@link RowPlan#sharedScalars}. */
    int sharedScalars() {
        return sharedScalars;
    }

    /** The longest range of other scalars that one kernel reads. */
    int mostOwnScalars() {
        return launches.stream().mapToInt(Launch::scalars).max().orElseThrow();
    }

    /** Works on one or two vectors of the domain's size. */
    void evaluate(Workspace workspace, long bitmap, Output output, long a, long b, Slices slices) {
        long used = ((long) shape.constraints() + shape.inputs()) * Fr.BYTES;
        for (long vector : new long[] {a, b}) {
            if (vector != NONE) {
                gpu.fill(Gpu.Lane.COMPUTE, vector + used, ((long) Fr.BYTES << shape.logDomain()) - used, 0);
            }
        }
        for (Launch launch : launches) {
            slices.next(Phase.ROWS);
            TemplateTables template = launch.template();
            long placements = template.placementsFrom(launch.firstCopy());
            int large = template.largeRowCount();
            if (large < template.rows()) {
                gpu.launch(
                        "evaluate_small_rows",
                        (long) Math.ceilDiv(template.rows(), Gpu.BLOCK) * Gpu.BLOCK * launch.copies(),
                        template.starts(),
                        template.terms(),
                        template.rows(),
                        placements,
                        launch.copies(),
                        template.imports(),
                        bitmap,
                        output.ordinal(),
                        a,
                        b);
            }
            if (large > 0) {
                gpu.launch(
                        "evaluate_rows",
                        (long) large * launch.copies(),
                        template.starts(),
                        template.terms(),
                        large,
                        placements,
                        launch.copies(),
                        template.imports(),
                        bitmap,
                        output.ordinal(),
                        a,
                        b,
                        template.largeRows(),
                        coefficients,
                        workspace.sharedScalars(),
                        workspace.ownScalars(launch.firstScalar(), launch.scalars()));
            }
        }
    }

    private void addLaunches(TemplateTables template) {
        List<Placement> copies = template.plan().copies();
        int scalarsEach = copies.getFirst().template().scalarAux().cardinality();
        for (int first = 0; first < copies.size(); first += MOST_COPIES_AT_ONCE) {
            List<Placement> some = copies.subList(first, Math.min(copies.size(), first + MOST_COPIES_AT_ONCE));
            int from = some.getFirst().firstScalar();
            int to = some.getLast().firstScalar() + scalarsEach;
            launches.add(new Launch(template, first, some.size(), shape.inputs() + from, to - from));
        }
    }
}
