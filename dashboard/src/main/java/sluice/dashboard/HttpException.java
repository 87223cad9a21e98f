package sluice.dashboard;

/** Ends a request with a status and one line for the caller. */
public final class HttpException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    final int status;

    public HttpException(int status, String message) {
        super(message);
        this.status = status;
    }
}
