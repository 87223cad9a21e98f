package sluice.gpu.cuda;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

final class Futures {
    private Futures() {}

    /** Waits for a task, and throws what it threw, so that callers can tell a bad file from a bad card. */
    static <T> T join(CompletableFuture<T> task) {
        try {
            return task.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }
}
