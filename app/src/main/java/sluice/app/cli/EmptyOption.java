package sluice.app.cli;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import sluice.filecoin.CircuitId;
import sluice.filecoin.ProofKind;

/** The flag of benchmarks that make their own {@link Samples}. */
public final class EmptyOption {
    @Option(names = "--empty", description = "With a PoRep's --circuit: sectors with no data, as a batch sealer makes.")
    private boolean given;

    public boolean given() {
        return given;
    }

    /** Refuses the flag with another kind of circuit, or with none. */
    public void check(@Nullable CircuitId circuit, Function<String, ParameterException> misuse) {
        if (given && (circuit == null || circuit.kind() != ProofKind.POREP)) {
            throw misuse.apply("--empty goes only with a PoRep circuit");
        }
    }
}
