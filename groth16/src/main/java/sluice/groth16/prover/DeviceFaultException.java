package sluice.groth16.prover;

import sluice.groth16.SluiceException;

/** A device error that only ending the process clears. */
public final class DeviceFaultException extends SluiceException {
    private static final long serialVersionUID = 1L;

    public DeviceFaultException(String message) {
        super(message);
    }
}
