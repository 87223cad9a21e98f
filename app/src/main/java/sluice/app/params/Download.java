package sluice.app.params;

import static java.net.HttpURLConnection.HTTP_OK;
import static java.net.HttpURLConnection.HTTP_PARTIAL;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.DoubleConsumer;
import sluice.app.cli.Progress;
import sluice.filecoin.OfficialFile;
import sluice.groth16.SluiceException;
import sluice.params.Digests;
import sluice.params.ParameterFolder;

/**
 * Fetches official files by CID. Bytes gather in {@code NAME.part}, from which a broken transfer or a later run goes
 * on, and the file takes its real name only once its digest is right.
 */
final class Download {
    private static final int HTTP_RANGE_NOT_SATISFIABLE = 416;
    private static final int PATIENCE_MILLIS = 60_000;
    private static final int FRUITLESS_TRIES = 3;

    private final String gateway;
    private final Digests digests;
    private final Progress progress;

    /** @param gateway a URL under which each file is found by its CID */
    Download(String gateway, Digests digests, Progress progress) {
        if (!gateway.matches("https?://[\\w.:\\[\\]-]+(/[\\w./~-]*)?")) {
            throw new SluiceException("'" + gateway + "' is not a gateway: write a URL such as https://HOST/ipfs/");
        }
        this.gateway = gateway.endsWith("/") ? gateway : gateway + "/";
        this.digests = digests;
        this.progress = progress;
    }

    void fetch(OfficialFile file, Path folder) throws IOException {
        Path part = Files.createDirectories(folder).resolve(file.name() + ".part");
        String title = file.circuit() + " " + ParameterFolder.extension(file);
        try (FileChannel channel = FileChannel.open(part, CREATE, WRITE)) {
            if (channel.tryLock() == null) {
                throw new SluiceException("another process is fetching " + part);
            }
            progress.during("fetching " + title, step -> {
                receive(URI.create(gateway + file.cid()), channel, step::reached);
                return part;
            });
            channel.force(true);
            String digest = progress.during("checking " + title, step -> digests.read(part, step::reached));
            if (!digest.equals(file.digest())) {
                Files.delete(part);
                throw new SluiceException("what %s sent for %s has the digest %s, not %s, and was thrown away"
                        .formatted(gateway, title, digest, file.digest()));
            }
            Files.move(part, folder.resolve(file.name()), ATOMIC_MOVE);
        }
    }

    /** Tries again for as long as tries bring the file further. */
    private static void receive(URI source, FileChannel part, DoubleConsumer progress) throws IOException {
        long furthest = part.size();
        int fruitless = 0;
        while (true) {
            try {
                receiveRest(source, part, progress);
                return;
            } catch (IOException e) {
                fruitless = part.size() > furthest ? 0 : fruitless + 1;
                furthest = Math.max(furthest, part.size());
                if (fruitless == FRUITLESS_TRIES) {
                    throw new SluiceException("cannot fetch " + source + " (" + e + "); run this again to resume", e);
                }
            }
        }
    }

    private static void receiveRest(URI source, FileChannel part, DoubleConsumer progress) throws IOException {
        // Unlike HttpClient, this class can time out on a body that stalls.
        var connection = (HttpURLConnection) source.toURL().openConnection();
        connection.setConnectTimeout(PATIENCE_MILLIS);
        connection.setReadTimeout(PATIENCE_MILLIS);
        connection.setRequestProperty("Accept", "*/*");
        connection.setRequestProperty("Range", "bytes=" + part.size() + "-");
        try {
            switch (connection.getResponseCode()) {
                case HTTP_PARTIAL -> append(connection, part, progress);
                case HTTP_OK -> append(connection, part.truncate(0), progress);
                case HTTP_RANGE_NOT_SATISFIABLE -> {} // Nothing is missing; the digest will tell.
                default -> throw new IOException("HTTP status " + connection.getResponseCode());
            }
        } finally {
            connection.disconnect();
        }
    }

    private static void append(HttpURLConnection connection, FileChannel part, DoubleConsumer progress)
            throws IOException {
        long promised = connection.getContentLengthLong();
        long end = part.size() + promised;
        OutputStream out = Channels.newOutputStream(part.position(part.size()));
        byte[] buffer = new byte[1 << 18];
        try (InputStream in = connection.getInputStream()) {
            for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
                out.write(buffer, 0, count);
                if (promised > 0) {
                    progress.accept((double) part.position() / end);
                }
            }
        }
        if (part.size() < end) {
            throw new IOException("the connection closed early");
        }
    }
}
