package sluice.cluster.child;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import org.jspecify.annotations.Nullable;

/**
 * Starts a child's processes, one after another. The first starts at once, so that Java has loaded it by the time its
 * parent can tell it what to do. If that never happens, it ends with the parent.
 */
public final class ChildLauncher {
    private final ProcessBuilder command;
    private @Nullable Process early;

    public ChildLauncher(ProcessBuilder command) {
        this.command = command.redirectError(Redirect.INHERIT);
        try {
            this.early = command.start();
        } catch (IOException _) {
            // The supervisor tries again, and says why it cannot.
        }
    }

    /** One thread at a time may call this. */
    Process next() throws IOException {
        Process process = early == null ? command.start() : early;
        early = null;
        return process;
    }
}
