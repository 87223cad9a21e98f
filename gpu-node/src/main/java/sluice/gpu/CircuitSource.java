package sluice.gpu;

import java.util.List;
import sluice.actors.model.WorkClass;
import sluice.groth16.params.ParameterFile;
import sluice.groth16.shape.Shape;
import sluice.groth16.shape.WitnessLayout;

/** Where a GPU node finds its circuits. Calls may block, and come from several threads. */
public interface CircuitSource {
    /** Every circuit that it knows, whether or not the parameters are there. */
    List<String> circuits();

    /** This one does not block. */
    WorkClass work(String circuit);

    /**
     * The id of the circuit's verifying key. It is asked every few seconds, so that
     * parameters that arrive later are noticed.
     *
     * @throws SluiceException naming the file, if the parameters are missing
     */
    String keyId(String circuit);

    WitnessLayout layout(String circuit);

    Shape shape(String circuit);

    /** Opened for the caller, who closes it. */
    ParameterFile parameters(String circuit);
}
