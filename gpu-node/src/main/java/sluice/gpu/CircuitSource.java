package sluice.gpu;

import java.util.List;
import sluice.actors.model.WorkClass;
import sluice.groth16.params.ParameterFile;
import sluice.groth16.shape.Shape;
import sluice.groth16.shape.WitnessLayout;

/** Where a GpuWorker finds its circuits. Calls come from several threads, and all but {@link #work} may block. */
public interface CircuitSource {
    /** Every circuit that it knows, whether or not the parameters are there. */
    List<String> circuits();

    WorkClass work(String circuit);

    /**
     * The id of the circuit's verifying key. It is asked every few seconds, so that parameters that come, go or change
     * are noticed.
     *
     * @throws sluice.groth16.SluiceException naming the file, if the parameters cannot be used
     */
    String keyId(String circuit);

    /** Some text that changes whenever the parameter file does. */
    String version(String circuit);

    /** The same for the prepared file, or empty if there is none. */
    String preparedVersion(String circuit);

    WitnessLayout layout(String circuit);

    Shape shape(String circuit);

    /** The shape for a caller that only looks at it, so that it need not stay in memory. */
    default Shape passingShape(String circuit) {
        return shape(circuit);
    }

    /** Opened for the caller, who closes it. */
    ParameterFile parameters(String circuit);
}
