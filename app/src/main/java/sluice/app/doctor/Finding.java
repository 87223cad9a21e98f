package sluice.app.doctor;

import java.io.IOException;
import java.util.concurrent.CompletionException;
import sluice.app.cli.Failures;
import sluice.groth16.SluiceException;

/**
 * The result of one check.
 *
 * @param fix what to do about it; empty if all is well, or if that is said elsewhere
 */
record Finding(Level level, String subject, String detail, String fix) {
    enum Level {
        OK,
        /** The node would run, but perhaps not as its operator expects. */
        WARN,
        FAIL
    }

    @FunctionalInterface
    interface Probe {
        /** Says what it saw if all is well, and throws if not. */
        String look() throws IOException, InterruptedException;
    }

    static Finding ok(String subject, String detail) {
        return new Finding(Level.OK, subject, detail, "");
    }

    static Finding warn(String subject, String detail, String fix) {
        return new Finding(Level.WARN, subject, detail, fix);
    }

    static Finding fail(String subject, String detail, String fix) {
        return new Finding(Level.FAIL, subject, detail, fix);
    }

    static Finding fail(String subject, Exception cause, String fix) {
        String detail =
                cause instanceof CompletionException ? String.valueOf(cause.getCause()) : Failures.describe(cause);
        return fail(subject, detail, fix);
    }

    static Finding of(String subject, String fix, Probe probe) {
        try {
            return ok(subject, probe.look());
        } catch (SluiceException | IOException | InterruptedException | CompletionException e) {
            return fail(subject, e, fix);
        }
    }
}
