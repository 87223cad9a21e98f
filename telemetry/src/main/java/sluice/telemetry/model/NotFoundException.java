package sluice.telemetry.model;

import sluice.groth16.SluiceException;

/** The cluster has no job, node or worker of the name that was given. */
public final class NotFoundException extends SluiceException {
    private static final long serialVersionUID = 1L;

    public NotFoundException(String message) {
        super(message);
    }
}
