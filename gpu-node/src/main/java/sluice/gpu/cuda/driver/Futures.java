package sluice.gpu.cuda.driver;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

public final class Futures {
    private Futures() {}

    /** Waits for a task, and throws what it threw, so that callers can tell a bad file from a bad card. */
    public static <T> T join(CompletableFuture<T> task) {
        try {
            return task.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }
}
