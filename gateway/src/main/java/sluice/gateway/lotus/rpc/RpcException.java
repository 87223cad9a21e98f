package sluice.gateway.lotus.rpc;

import sluice.groth16.SluiceException;

/** A call to Lotus that gave no result. Its message holds no token. */
public final class RpcException extends SluiceException {
    private static final long serialVersionUID = 1L;

    private final boolean answered;

    RpcException(String message, boolean answered) {
        super(message);
        this.answered = answered;
    }

    /** Whether Lotus ran the method and that failed. If not, nothing is known of what it did. */
    public boolean answered() {
        return answered;
    }
}
