package sluice.groth16.params;

import java.lang.foreign.Arena;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.DoubleConsumer;
import java.util.function.Function;
import sluice.groth16.params.Exponents.Buffers;
import sluice.groth16.params.Exponents.Run;

/**
 * A file's points, made from their exponents three stretches at a time: all cores find the scalars of the next, the
 * multiplier turns this one into points, and the one before is written.
 */
final class Stretches {
    private static final int SHORTEST = 1 << 12;
    private static final int LONGEST = 1 << 21;

    private final int length;
    private final List<Function<Buffers, List<Run>>> steps = new ArrayList<>();

    @FunctionalInterface
    interface Scalars {
        List<Run> of(int from, int to, Buffers buffers);
    }

    Stretches(int logDomain) {
        this.length = Math.clamp((1L << logDomain) / 32, SHORTEST, LONGEST);
    }

    Stretches add(int count, Scalars scalars) {
        for (int start = 0; start < count; start += length) {
            int from = start;
            steps.add(buffers -> scalars.of(from, Math.min(count, from + length), buffers));
        }
        return this;
    }

    /** The resources close in reverse, so the background threads have ended before their memory is freed. */
    void write(FileChannel file, long fileBytes, GeneratorMultiplier multiplier, DoubleConsumer progress) {
        try (Arena arena = Arena.ofShared();
                ExecutorService background = Executors.newSingleThreadExecutor();
                PointWriter writer = new PointWriter(file, multiplier, length)) {
            List<Buffers> buffers = List.of(new Buffers(arena, length), new Buffers(arena, length));
            List<Run> ready = List.of();
            long written = 0;
            for (int step = 0; step <= steps.size(); step++) {
                int index = step;
                CompletableFuture<List<Run>> next = CompletableFuture.supplyAsync(
                        () -> index < steps.size() ? steps.get(index).apply(buffers.get(index % 2)) : List.of(),
                        background);
                for (Run run : ready) {
                    written += writer.write(run);
                    progress.accept((double) written / fileBytes);
                }
                ready = next.join();
            }
            writer.finish();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }
}
