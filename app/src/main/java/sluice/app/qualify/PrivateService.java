package sluice.app.qualify;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.grpc.StatusRuntimeException;
import io.grpc.health.v1.HealthCheckRequest;
import io.grpc.health.v1.HealthCheckResponse.ServingStatus;
import io.grpc.health.v1.HealthGrpc;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.Stream;
import picocli.CommandLine;
import sluice.app.cli.Progress;
import sluice.app.cli.Scratch;
import sluice.app.config.Settings;
import sluice.app.node.ChildJvm;
import sluice.app.node.ServeCommand;
import sluice.filecoin.CircuitId;
import sluice.gateway.cuzk.Endpoint;
import sluice.gateway.cuzk.EngineClient;
import sluice.groth16.SluiceException;

/**
 * A real {@code sluice serve}, with a process for each card, on a socket and a data folder of its own. However this
 * process ends, that one ends too.
 */
final class PrivateService implements AutoCloseable {
    static final String FLAG = "--private-service";

    static final long PULSE_MILLIS = 250;
    private static final Duration TO_LET_GO = Duration.ofMinutes(1);

    private final Scratch scratch;
    private final EngineClient client;
    private final Process process;
    private final CompletableFuture<Void> log;
    private final Thread hook = new Thread(this::end);

    /** Every device's process that has been seen. */
    private final Set<ProcessHandle> children = new HashSet<>();

    /** It returns at once. The service's warnings go to {@code progress}. */
    PrivateService(Settings settings, List<CircuitId> circuits, Progress progress) throws IOException {
        scratch = new Scratch(settings.cacheDir());
        var endpoint = new Endpoint.Unix(scratch.resolve("socket").toAbsolutePath());
        Path file = Files.writeString(
                scratch.resolve("settings.conf"),
                PrivateSettings.render(settings, circuits, endpoint, scratch.resolve("data")));
        ProcessBuilder command = ChildJvm.sluice(List.of("qualify", FLAG, file.toString()));
        client = EngineClient.plain(endpoint);
        process = command.redirectErrorStream(true).start();
        log = CompletableFuture.runAsync(
                () -> process.inputReader(UTF_8).lines().forEach(progress::say),
                Thread.ofPlatform().daemon()::start);
        Runtime.getRuntime().addShutdownHook(hook);
    }

    /** Called in the child, which serves until its parent's end of standard input closes. */
    static void serve(Path settings) throws IOException, InterruptedException {
        Thread.ofPlatform().daemon().name("sluice-lifeline").start(() -> {
            try {
                System.in.transferTo(OutputStream.nullOutputStream());
            } catch (IOException _) {
                // The parent is gone all the same.
            }
            Runtime.getRuntime().halt(0);
        });
        var _ = CommandLine.populateCommand(new ServeCommand(), "--config", settings.toString())
                .call();
    }

    EngineClient client() {
        return client;
    }

    /** The service's own, and its devices'. */
    List<ProcessHandle> processes() {
        return Stream.concat(Stream.of(process.toHandle()), process.descendants())
                .toList();
    }

    /** Until it is warm, and knows which circuits fit. */
    void awaitReady() {
        while (!isServing()) {
            requireAlive();
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(PULSE_MILLIS));
        }
    }

    /**
     * Makes calls to the service. They fail if one of its processes ends meanwhile: the service would start a device's
     * again and go on, but a box on which that happens has not qualified.
     */
    <T> T watching(Supplier<T> calls) {
        CompletableFuture<T> work =
                CompletableFuture.supplyAsync(calls, Thread.ofPlatform().daemon()::start);
        boolean done;
        do {
            done = work.handle((_, _) -> true)
                    .completeOnTimeout(false, PULSE_MILLIS, TimeUnit.MILLISECONDS)
                    .join();
            requireAlive();
        } while (!done);
        try {
            return work.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof SluiceException reason ? reason : e;
        }
    }

    /** After Ctrl-C it never returns, so that the service's end is not reported as the failure of a kind. */
    @Override
    public void close() {
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException shuttingDown) {
            new CompletableFuture<Void>().join();
        }
        end();
        client.close();
    }

    private boolean isServing() {
        client.retryNow();
        try {
            return HealthGrpc.newBlockingStub(client.channel())
                            .withDeadlineAfter(5, TimeUnit.SECONDS)
                            .check(HealthCheckRequest.getDefaultInstance())
                            .getStatus()
                    == ServingStatus.SERVING;
        } catch (StatusRuntimeException notListeningYet) {
            return false;
        }
    }

    private void requireAlive() {
        if (!process.isAlive()) {
            throw new SluiceException("the service ended with status " + process.exitValue() + ": see the lines above");
        }
        // A library may run a helper such as uname, whose end means nothing.
        Optional<String> java = process.info().command();
        process.children().filter(child -> child.info().command().equals(java)).forEach(children::add);
        if (!children.stream().allMatch(ProcessHandle::isAlive)) {
            throw new SluiceException("a device's process ended: see the lines above, and dmesg");
        }
    }

    /** The log ends when the last of the processes has, and only then is the folder sure to stay removed. */
    private void end() {
        processes().forEach(ProcessHandle::destroyForcibly);
        log.exceptionally(_ -> null)
                .completeOnTimeout(null, TO_LET_GO.toSeconds(), TimeUnit.SECONDS)
                .join();
        scratch.close();
    }
}
