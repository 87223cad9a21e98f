package sluice.app.node;

import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The operator's requests to stop: the first signal asks for a drain, and the second for an end to it. */
final class StopSignals {
    /** Programs such as {@code timeout} deliver one signal twice, to the process and to its group. */
    static final Duration ECHO = Duration.ofMillis(100);

    private final CompletableFuture<Long> first = new CompletableFuture<>();
    private final CompletableFuture<Boolean> second = new CompletableFuture<>();

    private StopSignals() {}

    /**
     * From now on SIGTERM, Ctrl-C and a hang-up no longer end the JVM. A shutdown hook would hear only the first of them.
     * The JDK's signal class is called by reflection, because javac's warning about it cannot be suppressed.
     */
    static StopSignals install() {
        var signals = new StopSignals();
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
            Runnable receive = signals::receive;
            var run = MethodHandles.publicLookup()
                    .findVirtual(Runnable.class, "run", MethodType.methodType(void.class))
                    .bindTo(receive);
            Object handler =
                    MethodHandleProxies.asInterfaceInstance(handlerType, MethodHandles.dropArguments(run, 0, signal));
            for (String name : List.of("TERM", "INT", "HUP")) {
                signal.getMethod("handle", signal, handlerType)
                        .invoke(null, signal.getConstructor(String.class).newInstance(name), handler);
            }
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("this Java runtime cannot handle signals", e);
        }
        return signals;
    }

    CompletableFuture<?> first() {
        return first;
    }

    CompletableFuture<?> second() {
        return second;
    }

    private void receive() {
        long now = System.nanoTime();
        if (!first.complete(now) && now - first.join() > ECHO.toNanos()) {
            second.complete(true);
        }
    }
}
