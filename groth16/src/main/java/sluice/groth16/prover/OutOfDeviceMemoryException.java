package sluice.groth16.prover;

import sluice.groth16.SluiceException;

/** An allocation was refused. The device is still sound, and a smaller plan may fit. */
public final class OutOfDeviceMemoryException extends SluiceException {
    private static final long serialVersionUID = 1L;

    public OutOfDeviceMemoryException(String message) {
        super(message);
    }
}
