package sluice.groth16.params;

import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.OptionalLong;
import java.util.Properties;
import sluice.groth16.PendingFile;
import sluice.groth16.SluiceException;
import sluice.groth16.curve.Curve;
import sluice.groth16.curve.Point;

/**
 * The file {@code NAME.insecure}, which says that {@code NAME.params} and {@code NAME.vk} were generated, and from which
 * seed. They bear the official files' names, so nothing else tells them apart.
 */
public final class GeneratedMarker {
    private static final String VERSION = "1";

    private GeneratedMarker() {}

    /**
     * The seed of a generated {@code .params} or {@code .vk} file, or empty for any other. The file's first point must
     * come from that seed, so a marker that outlived its files does not pass official ones off as disposable.
     */
    public static OptionalLong seedOf(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            Properties marker = new Properties();
            marker.load(new StringReader(Files.readString(markerOf(file))));
            long seed = Long.parseLong(marker.getProperty("seed", "").strip());
            byte[] alpha = Point.generator(Curve.G1)
                    .multiply(Trapdoor.of(seed).alpha())
                    .encode();
            boolean marked = marker.getProperty("version", "").strip().equals(VERSION)
                    && Arrays.equals(in.readNBytes(alpha.length), alpha);
            return marked ? OptionalLong.of(seed) : OptionalLong.empty();
        } catch (IOException | IllegalArgumentException _) {
            return OptionalLong.empty();
        }
    }

    /** Refuses a folder that holds parameter files other than generated ones. It need not exist. */
    public static void requireOnlyGenerated(Path folder) {
        if (!Files.isDirectory(folder)) {
            return;
        }
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*.{params,vk,srs}")) {
            for (Path file : files) {
                // Another process may be replacing its own files here.
                if (seedOf(file).isEmpty() && Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
                    throw new SluiceException(("will not put insecure test parameters in %s: it holds %s, which Sluice"
                                    + " did not generate; choose another folder")
                            .formatted(folder, file.getFileName()));
                }
            }
        } catch (IOException e) {
            throw new SluiceException("cannot list " + folder + ": " + e, e);
        }
    }

    static void write(Path file, long seed) throws IOException {
        String text = """
                # Insecure test parameters: anyone can forge proofs under them, and Filecoin accepts none.
                version=%s
                seed=%s
                """.formatted(VERSION, seed);
        try (PendingFile marker = new PendingFile(markerOf(file))) {
            PointWriter.writeFully(marker.channel(), ByteBuffer.wrap(text.getBytes(StandardCharsets.UTF_8)), 0);
            marker.commit();
        }
    }

    /** The file of the same name with another extension. */
    static Path sibling(Path file, String extension) {
        return file.resolveSibling(String.valueOf(file.getFileName()).replaceFirst("\\.(params|vk)$", "") + extension);
    }

    private static Path markerOf(Path file) {
        return sibling(file, ".insecure");
    }
}
