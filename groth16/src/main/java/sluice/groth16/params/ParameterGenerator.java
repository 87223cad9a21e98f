package sluice.groth16.params;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.DoubleConsumer;
import java.util.function.Function;
import sluice.groth16.PendingFile;
import sluice.groth16.SluiceException;
import sluice.groth16.Workers;
import sluice.groth16.curve.Curve;
import sluice.groth16.curve.Point;
import sluice.groth16.field.Fr;
import sluice.groth16.params.Exponents.Buffers;
import sluice.groth16.params.Exponents.Run;
import sluice.groth16.params.ParameterFile.Section;
import sluice.groth16.shape.Densities;
import sluice.groth16.shape.Shape;

/**
 * Makes insecure test parameters: byte for byte what bellperson's {@code generate_parameters} makes from the same
 * {@link Trapdoor} and the standard generators.
 *
 * <p>The file is made in stretches, three at a time: all cores find the scalars of the next, the multiplier turns this
 * one into points, and the one before is written. A domain of 2^27 takes about 7 GiB off the heap.
 */
public final class ParameterGenerator {
    private static final int SHORTEST_STRETCH = 1 << 12;
    private static final int LONGEST_STRETCH = 1 << 21;

    private final Shape shape;
    private final long seed;
    private final Trapdoor trapdoor;
    private final Densities densities;
    private final FileLayout layout;
    private final int stretch;

    private ParameterGenerator(Shape shape, long seed) {
        this.shape = shape;
        this.seed = seed;
        this.trapdoor = Trapdoor.of(seed);
        this.densities = Densities.of(shape);
        this.layout = FileLayout.of(shape, densities);
        this.stretch = Math.clamp(layout.count(Section.H) / 32 + 1, SHORTEST_STRETCH, LONGEST_STRETCH);
    }

    /**
     * Writes {@code NAME.params}, and beside it {@code NAME.vk} and their {@link GeneratedMarker}. If it fails before
     * the points are all written, the folder's files are as they were.
     *
     * @param multiplier is called only on this thread, and is left open
     * @param progress is told the fraction done, on this thread; it may throw, to give up
     * @throws SluiceException if the folder holds parameter files that were not generated, or cannot take these
     */
    public static void generate(
            Shape shape, long seed, Path paramsFile, GeneratorMultiplier multiplier, DoubleConsumer progress) {
        try {
            new ParameterGenerator(shape, seed).writeFiles(paramsFile, multiplier, progress);
        } catch (IOException | UncheckedIOException e) {
            throw unwritable(paramsFile, e);
        } catch (CompletionException e) {
            switch (e.getCause()) {
                case UncheckedIOException cause -> throw unwritable(paramsFile, cause);
                case SluiceException cause -> throw cause;
                case null, default -> throw e;
            }
        }
    }

    /** The length of a circuit's parameter file, official or generated. */
    public static long fileBytes(Shape shape) {
        return FileLayout.of(shape, Densities.of(shape)).bytes();
    }

    private void writeFiles(Path paramsFile, GeneratorMultiplier multiplier, DoubleConsumer progress)
            throws IOException {
        Path folder = Objects.requireNonNull(paramsFile.toAbsolutePath().getParent());
        Path keyFile = GeneratedMarker.sibling(paramsFile, ".vk");
        GeneratedMarker.requireOnlyGenerated(folder);
        try (PendingFile params = new PendingFile(paramsFile);
                PendingFile key = new PendingFile(keyFile)) {
            requireRoom(folder);
            writeFrame(params.channel());
            writePoints(params.channel(), multiplier, progress);
            long keyBytes = VerifyingKey.size(shape.inputs());
            for (long done = 0; done < keyBytes; ) {
                done += params.channel().transferTo(done, keyBytes - done, key.channel());
            }
            // Official files may have arrived meanwhile. After that, every step leaves only marked files of one seed.
            GeneratedMarker.requireOnlyGenerated(folder);
            for (Path old : List.of(paramsFile, keyFile)) {
                if (GeneratedMarker.seedOf(old).orElse(seed) != seed) {
                    Files.delete(old);
                }
            }
            GeneratedMarker.write(paramsFile, seed);
            key.commit();
            params.commit();
        }
        progress.accept(1);
    }

    private void requireRoom(Path folder) {
        // Some file systems report no size at all.
        long free = folder.toFile().getUsableSpace();
        if (folder.toFile().getTotalSpace() > 0 && free < layout.bytes()) {
            throw new SluiceException("the parameters need %d MiB, and %s has %d MiB free"
                    .formatted(Math.ceilDiv(layout.bytes(), 1 << 20), folder, free >> 20));
        }
    }

    /** The key's six fixed points, and all the counts. */
    private void writeFrame(FileChannel file) {
        ByteBuffer head = ByteBuffer.allocate(VerifyingKey.INPUT_BASES)
                .put(VerifyingKey.ALPHA_G1, multiple(Curve.G1, trapdoor.alpha()))
                .put(VerifyingKey.BETA_G1, multiple(Curve.G1, trapdoor.beta()))
                .put(VerifyingKey.BETA_G2, multiple(Curve.G2, trapdoor.beta()))
                .put(VerifyingKey.GAMMA_G2, multiple(Curve.G2, trapdoor.gamma()))
                .put(VerifyingKey.DELTA_G1, multiple(Curve.G1, trapdoor.delta()))
                .put(VerifyingKey.DELTA_G2, multiple(Curve.G2, trapdoor.delta()))
                .putInt(VerifyingKey.INPUT_COUNT, shape.inputs());
        PointWriter.writeFully(file, head, 0);
        for (Section section : Section.values()) {
            ByteBuffer count = ByteBuffer.allocate(Integer.BYTES).putInt(0, (int) layout.count(section));
            PointWriter.writeFully(file, count, layout.offsetOf(section, 0) - Integer.BYTES);
        }
    }

    /** The resources close in reverse, so the background threads have ended before their memory is freed. */
    private void writePoints(FileChannel file, GeneratorMultiplier multiplier, DoubleConsumer progress) {
        try (Arena arena = Arena.ofShared();
                Workers workers = Workers.onAllCores("parameter-scalars");
                ExecutorService background = Executors.newFixedThreadPool(2);
                PointWriter writer = new PointWriter(file, multiplier, stretch)) {
            List<Function<Buffers, List<Run>>> steps = steps(
                    new Exponents(shape, densities, trapdoor, layout, workers),
                    CompletableFuture.supplyAsync(() -> polynomials(arena), background));
            List<Buffers> buffers = List.of(new Buffers(arena, stretch), new Buffers(arena, stretch));
            List<Run> ready = List.of();
            long written = 0;
            for (int step = 0; step <= steps.size(); step++) {
                int index = step;
                CompletableFuture<List<Run>> next = CompletableFuture.supplyAsync(
                        () -> index < steps.size() ? steps.get(index).apply(buffers.get(index % 2)) : List.of(),
                        background);
                for (Run run : ready) {
                    written += writer.write(run);
                    progress.accept((double) written / layout.bytes());
                }
                ready = next.join();
            }
            writer.finish();
        }
    }

    /** Section h comes first, since it does not need the polynomials, which are prepared meanwhile. */
    private List<Function<Buffers, List<Run>>> steps(Exponents exponents, CompletableFuture<Polynomials> polynomials) {
        List<Function<Buffers, List<Run>>> steps = new ArrayList<>();
        for (Stretch part : stretches((int) layout.count(Section.H))) {
            steps.add(buffers -> exponents.ofQuotient(part.from(), part.to(), buffers));
        }
        for (Stretch part : stretches(shape.inputs())) {
            steps.add(buffers -> exponents.ofInputs(polynomials.join(), part.from(), part.to(), buffers));
        }
        for (Stretch part : stretches(shape.aux())) {
            steps.add(buffers -> exponents.ofAux(polynomials.join(), part.from(), part.to(), buffers));
        }
        return steps;
    }

    private record Stretch(int from, int to) {}

    private List<Stretch> stretches(int count) {
        List<Stretch> stretches = new ArrayList<>();
        for (int from = 0; from < count; from += stretch) {
            stretches.add(new Stretch(from, Math.min(count, from + stretch)));
        }
        return stretches;
    }

    private Polynomials polynomials(Arena arena) {
        try (Workers workers = Workers.onAllCores("parameter-polynomials")) {
            return new Polynomials(shape, trapdoor.tau(), arena, workers);
        }
    }

    private static byte[] multiple(Curve curve, Fr scalar) {
        return Point.generator(curve).multiply(scalar).encode();
    }

    private static SluiceException unwritable(Path file, Exception failure) {
        Throwable cause = failure instanceof UncheckedIOException ? failure.getCause() : failure;
        return new SluiceException("cannot write the parameter file " + file + ": " + cause, failure);
    }
}
