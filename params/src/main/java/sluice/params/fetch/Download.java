package sluice.params.fetch;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import sluice.filecoin.OfficialFile;
import sluice.groth16.SluiceException;
import sluice.params.Digests;
import sluice.params.ProgressSink;

/**
 * Fetches official files by CID. Bytes gather in {@code NAME.part}, and the file takes its real name only once its
 * digest is right. A wrong digest may be the gateway's doing, so that copy stays until a second one has proved right.
 */
public final class Download implements AutoCloseable {
    private static final int PIECE_BYTES = 16 << 20;

    /** @param whole whether the gateway agreed that the copy is all of its file */
    private record Copy(boolean whole, String digest) {}

    private final String gateway;
    private final Digests digests;
    private final ProgressSink progress;
    private final Patience patience;
    private final int pieceBytes;
    private final RangeClient client;

    /** @param gateway a URL under which each file is found by its CID */
    public Download(String gateway, Digests digests, ProgressSink progress) {
        this(gateway, digests, progress, System.getenv(), Patience.USUAL, PIECE_BYTES);
    }

    Download(
            String gateway,
            Digests digests,
            ProgressSink progress,
            Map<String, String> environment,
            Patience patience,
            int pieceBytes) {
        if (!isGateway(gateway)) {
            throw new SluiceException("'" + gateway + "' is not a gateway: write a URL such as https://HOST/ipfs/");
        }
        this.gateway = gateway.endsWith("/") ? gateway : gateway + "/";
        this.digests = digests;
        this.progress = progress;
        this.patience = patience;
        this.pieceBytes = pieceBytes;
        this.client = new RangeClient(new Proxies(environment), patience.silence());
    }

    /** Makes the folder if need be. False if no user but root can write it. */
    public static boolean prepareFolder(Path folder) throws IOException {
        Ownership.createFolders(folder);
        return !Ownership.isForRootAlone(folder);
    }

    /** Into a folder that {@linkplain #prepareFolder exists}. */
    public void fetch(OfficialFile file, Path folder) throws IOException {
        Path target = folder.resolve(file.name());
        Path second = folder.resolve(file.name() + ".second.part");
        try (PartFile first = PartFile.open(folder.resolve(file.name() + ".part"))) {
            if (complete(file, first).digest().equals(file.digest())) {
                Files.move(first.path(), target, ATOMIC_MOVE);
                Files.deleteIfExists(second);
            } else {
                progress.say(first.path() + " has the wrong digest: it is kept while a second copy is fetched");
                fetchSecond(file, second, first.path());
                Files.move(second, target, ATOMIC_MOVE);
                Files.deleteIfExists(first.path());
            }
        }
        digests.remember(target, file.digest());
    }

    @Override
    public void close() {
        client.close();
    }

    private void fetchSecond(OfficialFile file, Path path, Path first) throws IOException {
        try (PartFile second = PartFile.open(path)) {
            Copy copy = complete(file, second);
            if (copy.digest().equals(file.digest())) {
                return;
            }
            if (!copy.whole() && second.size() > 0) {
                throw new SluiceException(
                        "what %s sends for %s continues neither %s nor %s: try another gateway, or remove those two"
                                .formatted(gateway, file, first, path));
            }
            Files.delete(path);
            throw new SluiceException("what %s sent for %s has the digest %s, not %s: try another gateway; %s is kept"
                    .formatted(gateway, file, copy.digest(), file.digest(), first));
        }
    }

    private Copy complete(OfficialFile file, PartFile part) throws IOException {
        String title = "fetching " + file;
        boolean whole = progress.track(title, reached -> {
            try (var transfer = new FileTransfer(client, URI.create(gateway + file.cid()), part, pieceBytes, reached)) {
                return transfer.run(patience, notice -> progress.say(title + ": " + notice));
            } catch (InterruptedException _) {
                Thread.currentThread().interrupt();
                throw new InterruptedIOException(title + " was interrupted");
            }
        });
        return new Copy(whole, progress.track("checking " + file, part::digest));
    }

    private static boolean isGateway(String url) {
        try {
            return url.matches("https?://[\\w.:\\[\\]-]+(/[\\w./~-]*)?")
                    && URI.create(url).getHost() != null
                    && URI.create(url).getPort() <= 0xffff;
        } catch (IllegalArgumentException _) {
            return false;
        }
    }
}
