package sluice.filecoin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;

/**
 * A file from Filecoin's trusted setup.
 *
 * @param name its name in a parameter folder
 * @param cid its address on IPFS and on the gateways that mirror it
 * @param digest the first 32 hex digits of the BLAKE2b-512 of its content
 */
public record OfficialFile(CircuitId circuit, String name, String cid, String digest) {
    private static final List<OfficialFile> ALL = load();

    /** The {@code .params} and the {@code .vk} of every circuit. */
    public static List<OfficialFile> all() {
        return ALL;
    }

    /** {@code .params} or {@code .vk}. */
    public String extension() {
        return name.substring(name.lastIndexOf('.'));
    }

    /** Such as {@code porep-32g .params}, since the name is too long to read. */
    @Override
    public String toString() {
        return circuit + " " + extension();
    }

    static OfficialFile of(CircuitId circuit, String extension) {
        return ALL.stream()
                .filter(file -> file.circuit.equals(circuit) && file.name.endsWith(extension))
                .findFirst()
                .orElseThrow();
    }

    private static List<OfficialFile> load() {
        try (InputStream table = requireNonNull(OfficialFile.class.getResourceAsStream("official-files.txt"))) {
            return new String(table.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> !line.startsWith("#"))
                    .map(line -> line.split(" ", -1))
                    .map(row -> new OfficialFile(CircuitId.parse(row[0]), row[3], row[1], row[2]))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
