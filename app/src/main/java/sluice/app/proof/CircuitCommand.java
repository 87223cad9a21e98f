package sluice.app.proof;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.ForkJoinPool;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import sluice.app.cli.BaseCommand;
import sluice.app.cli.CircuitOption;
import sluice.app.cli.Report;
import sluice.app.cli.ReportOptions;
import sluice.app.config.SettingsOptions;
import sluice.filecoin.CircuitId;
import sluice.filecoin.circuit.Circuits;
import sluice.filecoin.circuit.ShapeCache;
import sluice.filecoin.fixture.Fixtures;
import sluice.filecoin.request.CheckedRequest;
import sluice.groth16.SluiceException;
import sluice.groth16.blst.NativeMemory;
import sluice.groth16.shape.Rows;
import sluice.groth16.shape.Shape;
import sluice.groth16.shape.ShapeHash;
import sluice.groth16.shape.Solver;
import sluice.groth16.shape.Witness;

@Command(name = "circuit", description = "Prints the size and hash of the constraint system that the provers use.")
public final class CircuitCommand extends BaseCommand {
    @Parameters(paramLabel = "ID", description = CircuitOption.FORMAT)
    @SuppressWarnings("NullAway.Init") // Required, so picocli sets it.
    private CircuitId circuit;

    @Option(names = "--no-hash", description = "Leave out the hash, which takes minutes at 32 GiB.")
    private boolean noHash;

    @Option(names = "--check-fixture", description = "Also check every row against a fixture's witness.")
    private boolean checkFixture;

    @Option(names = "--seed", paramLabel = "N", description = "The fixture's seed (default: 1).")
    private long seed = 1;

    @Mixin
    private final SettingsOptions options = new SettingsOptions();

    @Mixin
    private final ReportOptions format = new ReportOptions();

    @Override
    protected void run() throws IOException {
        var shapes = new ShapeCache(options.load(progress()).shapeDir());
        Shape shape = progress().during("recording " + circuit, _ -> shapes.get(circuit));
        var report = new Report()
                .put("circuit", circuit.toString())
                .put("inputs", shape.inputs())
                .put("aux", shape.aux())
                .put("constraints", shape.constraints())
                .put("log_domain", shape.logDomain())
                .put("partitions", circuit.partitions())
                .put("witness_bytes", shape.witnessLayout().bytes());
        if (!noHash) {
            report.put("hash", progress().during("hashing", step -> ShapeHash.of(shape, step::reached)));
        }
        if (checkFixture) {
            report.put("rows_satisfied", progress().during("checking rows", _ -> checkRows(shape)));
        }
        format.print(out(), report);
    }

    /** Uses the last partition, whose index is the least likely to hide a mistake. */
    private int checkRows(Shape shape) {
        CheckedRequest fixture = CheckedRequest.check(Fixtures.create(circuit, seed));
        int partition = fixture.partitions() - 1;
        try (Arena arena = Arena.ofShared()) {
            MemorySegment buffer =
                    NativeMemory.allocate(arena, shape.witnessLayout().bytes());
            Witness witness = Circuits.synthesize(
                    circuit, fixture.partitionInput(partition), buffer, ForkJoinPool.commonPool(), () -> {});
            if (!witness.publicInputs().equals(fixture.publicInputs(partition))) {
                throw new SluiceException("the witness's public inputs are not those of the fixture's statement");
            }
            Rows.firstUnsatisfied(shape, Solver.complete(shape, witness, arena)).ifPresent(row -> {
                throw new SluiceException("the fixture's witness does not satisfy row " + row + " of " + circuit);
            });
        }
        return shape.constraints();
    }
}
