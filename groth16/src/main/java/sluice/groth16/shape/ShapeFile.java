package sluice.groth16.shape;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import sluice.groth16.PendingFile;
import sluice.groth16.field.Fr;

/**
 * A {@link Shape} on disk, to spare recording it again. It is only a cache: a file that is missing, damaged, of another
 * version or stored under another key counts as absent.
 *
 * <p>The key is any text that changes whenever the circuit may have, such as its id and the version of its code.
 */
public final class ShapeFile {
    private static final byte[] MAGIC = "sluice-shape".getBytes(UTF_8);
    private static final int VERSION = 1;

    private ShapeFile() {}

    /** The stored shape, or else a newly recorded one, which is stored if the folder allows. */
    public static Shape cached(Path file, String key, Supplier<Shape> recorder) {
        return read(file, key).orElseGet(() -> {
            Shape shape = recorder.get();
            try {
                write(file, key, shape);
            } catch (IOException e) {
                System.getLogger(ShapeFile.class.getName())
                        .log(Level.WARNING, "cannot cache a circuit shape in " + file + ": " + e);
            }
            return shape;
        });
    }

    public static Optional<Shape> read(Path file, String key) {
        try (ArrayFile.Reader in = new ArrayFile.Reader(file)) {
            if (!Arrays.equals(in.bytes(), MAGIC)
                    || !Arrays.equals(in.ints(), new int[] {VERSION})
                    || !Arrays.equals(in.bytes(), key.getBytes(UTF_8))) {
                return Optional.empty();
            }
            return Optional.of(readShape(in));
        } catch (IOException _) {
            return Optional.empty();
        }
    }

    /** Replaces the file in one step, so that other processes may be reading or writing it meanwhile. */
    public static void write(Path file, String key, Shape shape) throws IOException {
        try (PendingFile pending = new PendingFile(file)) {
            ArrayFile.Writer out = new ArrayFile.Writer(pending.channel());
            out.bytes(MAGIC);
            out.ints(VERSION);
            out.bytes(key.getBytes(UTF_8));
            writeShape(out, shape);
            out.finish();
            pending.commit();
        }
    }

    private static void writeShape(ArrayFile.Writer out, Shape shape) throws IOException {
        List<Template> templates = shape.templates();
        out.ints(shape.coefficients().size(), templates.size());
        for (Fr coefficient : shape.coefficients()) {
            out.bytes(coefficient.toBytes());
        }
        IdentityHashMap<Template, Integer> numbers = new IdentityHashMap<>();
        for (Template template : templates) {
            numbers.put(template, numbers.size());
            out.ints(template.imports(), template.inputs(), template.aux());
            out.bytes(template.scalarAux().toByteArray());
            for (Matrix matrix : List.of(template.a(), template.b(), template.c())) {
                out.ints(matrix.rowStarts());
                out.ints(matrix.variables());
                out.ints(matrix.coefficients());
            }
        }
        out.ints(shape.placements().stream()
                .map(Placement::template)
                .mapToInt(numbers::get)
                .toArray());
        for (Placement placement : shape.placements()) {
            out.ints(placement.imports());
        }
    }

    private static Shape readShape(ArrayFile.Reader in) throws IOException {
        int[] counts = in.ints();
        List<Fr> coefficients = new ArrayList<>();
        while (coefficients.size() < counts[0]) {
            coefficients.add(Fr.fromBytes(in.bytes()));
        }
        List<Template> templates = new ArrayList<>();
        while (templates.size() < counts[1]) {
            int[] sizes = in.ints();
            BitSet scalarAux = BitSet.valueOf(in.bytes());
            templates.add(new Template(sizes[0], sizes[1], sizes[2], scalarAux, matrix(in), matrix(in), matrix(in)));
        }
        List<Shape.Copy> copies = new ArrayList<>();
        for (int number : in.ints()) {
            copies.add(new Shape.Copy(templates.get(number), in.ints()));
        }
        return new Shape(coefficients, copies);
    }

    private static Matrix matrix(ArrayFile.Reader in) throws IOException {
        return new Matrix(in.ints(), in.ints(), in.ints());
    }
}
