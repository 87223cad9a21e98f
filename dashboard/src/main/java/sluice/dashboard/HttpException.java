package sluice.dashboard;

/** Ends a request with a status and one line for the caller. */
final class HttpException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    final int status;

    HttpException(int status, String message) {
        super(message);
        this.status = status;
    }
}
