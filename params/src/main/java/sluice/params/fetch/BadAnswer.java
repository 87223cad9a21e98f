package sluice.params.fetch;

import java.io.IOException;
import java.time.Duration;

/** An answer that does not continue the file. */
final class BadAnswer extends IOException {
    private static final long serialVersionUID = 1L;

    enum Kind {
        /** It may well be better later. */
        PASSING,
        /** Such as 404: waiting seldom helps. */
        REFUSAL,
        /** The gateway's file does not begin with the bytes on disk. Only the digest can tell which is right. */
        DISAGREEMENT
    }

    final Kind kind;
    final Duration retryAfter;

    BadAnswer(Kind kind, String message) {
        this(kind, message, Duration.ZERO);
    }

    BadAnswer(Kind kind, String message, Duration retryAfter) {
        super(message);
        this.kind = kind;
        this.retryAfter = retryAfter;
    }
}
