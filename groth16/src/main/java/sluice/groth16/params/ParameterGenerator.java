package sluice.groth16.params;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.DoubleConsumer;
import sluice.groth16.PendingFile;
import sluice.groth16.SluiceException;
import sluice.groth16.Workers;
import sluice.groth16.curve.Curve;
import sluice.groth16.curve.Point;
import sluice.groth16.field.Fr;
import sluice.groth16.params.ParameterFile.Section;
import sluice.groth16.shape.Densities;
import sluice.groth16.shape.Shape;

/**
 * Makes insecure test parameters: byte for byte what bellperson's {@code generate_parameters} makes from the same
 * {@link Trapdoor} and the standard generators.
 *
 * <p>A domain of 2^27 takes about 7 GiB off the heap.
 */
public final class ParameterGenerator {
    private final Shape shape;
    private final long seed;
    private final Trapdoor trapdoor;
    private final Densities densities;
    private final FileLayout layout;

    private ParameterGenerator(Shape shape, long seed) {
        this.shape = shape;
        this.seed = seed;
        this.trapdoor = Trapdoor.of(seed);
        this.densities = Densities.of(shape);
        this.layout = FileLayout.of(shape, densities);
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
        }
    }

    /** Writes only what {@code NAME.params} would hold, to an empty file. */
    public static void generate(Shape shape, long seed, FileChannel file, GeneratorMultiplier multiplier) {
        var generator = new ParameterGenerator(shape, seed);
        generator.writeFrame(file);
        generator.writePoints(file, multiplier, _ -> {});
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
            requireRoom(paramsFile, layout.bytes());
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
                    Files.deleteIfExists(PreparedFile.beside(old));
                    Files.delete(old);
                }
            }
            GeneratedMarker.write(paramsFile, seed);
            key.commit();
            params.commit();
        }
        progress.accept(1);
    }

    static void requireRoom(Path file, long bytes) {
        File folder = Objects.requireNonNull(file.toFile().getAbsoluteFile().getParentFile());
        // Some file systems report no size at all.
        long free = folder.getUsableSpace();
        if (folder.getTotalSpace() > 0 && free < bytes) {
            throw new SluiceException("the parameters need %d MiB, and %s has %d MiB free"
                    .formatted(Math.ceilDiv(bytes, 1 << 20), folder, free >> 20));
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

    /** Section h comes first, since it does not need the polynomials, which are made meanwhile. */
    private void writePoints(FileChannel file, GeneratorMultiplier multiplier, DoubleConsumer progress) {
        try (Arena arena = Arena.ofShared();
                Workers workers = Workers.onAllCores("parameter-scalars");
                ExecutorService background = Executors.newSingleThreadExecutor()) {
            var exponents = new Exponents(shape, densities, trapdoor, layout, workers);
            var polynomials = CompletableFuture.supplyAsync(() -> polynomials(arena), background);
            new Stretches(shape.logDomain())
                    .add((int) layout.count(Section.H), exponents::ofQuotient)
                    .add(
                            shape.inputs(),
                            (from, to, buffers) -> exponents.ofInputs(polynomials.join(), from, to, buffers))
                    .add(shape.aux(), (from, to, buffers) -> exponents.ofAux(polynomials.join(), from, to, buffers))
                    .write(file, layout.bytes(), multiplier, progress);
        }
    }

    private Polynomials polynomials(Arena arena) {
        try (Workers workers = Workers.onAllCores("parameter-polynomials")) {
            return Polynomials.at(trapdoor.tau(), shape, arena, workers);
        }
    }

    private static byte[] multiple(Curve curve, Fr scalar) {
        return Point.generator(curve).multiply(scalar).encode();
    }

    static SluiceException unwritable(Path file, Exception failure) {
        Throwable cause = failure instanceof UncheckedIOException ? failure.getCause() : failure;
        return new SluiceException("cannot write the parameter file " + file + ": " + cause, failure);
    }
}
