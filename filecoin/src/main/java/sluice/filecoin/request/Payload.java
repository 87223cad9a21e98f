package sluice.filecoin.request;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import sluice.filecoin.vanilla.VanillaFile;

/** A request's vanilla proofs, still unparsed. */
public sealed interface Payload {
    /** Opens the same bytes from their start, as often as it is asked. */
    @FunctionalInterface
    interface Source {
        InputStream open() throws IOException;
    }

    /** PoRep: the JSON wrapper around a commit-phase-1 output, as in {@code c1.json}. */
    record C1(Source source) implements Payload {}

    /**
     * The other kinds: one bincode entry for each sector of a PoSt, or each partition of a SnapDeals update. The list may
     * copy an entry each time that it is asked for one, on any thread.
     */
    record Entries(List<byte[]> entries) implements Payload {}

    static C1 c1(Path file) {
        return new C1(() -> Files.newInputStream(file));
    }

    static C1 c1(byte[] bytes) {
        return new C1(() -> new ByteArrayInputStream(bytes));
    }

    /** Reads a {@code --vanilla} file: a JSON list of base64 strings, or else one raw entry. */
    static Entries vanillaFile(Path file) {
        return new Entries(VanillaFile.read(file));
    }
}
