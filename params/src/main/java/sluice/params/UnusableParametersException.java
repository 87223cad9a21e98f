package sluice.params;

import sluice.groth16.SluiceException;

/** A circuit's files are missing, damaged or not allowed. That is the node's fault, and never a request's. */
public final class UnusableParametersException extends SluiceException {
    private static final long serialVersionUID = 1L;

    UnusableParametersException(String message) {
        super(message);
    }

    UnusableParametersException(SluiceException cause) {
        super(String.valueOf(cause.getMessage()), cause);
    }
}
