package sluice.gateway.jobs;

import sluice.groth16.SluiceException;

/** There is no room for a job now. Nothing is wrong with the request, and it can be sent again later. */
public final class RefusedException extends SluiceException {
    private static final long serialVersionUID = 1L;

    public RefusedException(String message) {
        super(message);
    }
}
