package sluice.groth16;

/**
 * A failure that the user can act on: a bad input, file or setting. Its message is one line that names the cause, and
 * is shown without a stack trace.
 */
public class SluiceException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public SluiceException(String message) {
        super(message);
    }

    public SluiceException(String message, Throwable cause) {
        super(message, cause);
    }
}
