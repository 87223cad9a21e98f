package sluice.filecoin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import sluice.filecoin.request.Payload;
import sluice.filecoin.request.ProofRequest;
import sluice.groth16.field.Fr;

/** The test vectors that the official Rust crates wrote. */
public final class Vectors {
    public static final Path ROOT = Path.of(System.getProperty("sluice.root"), "conformance", "vectors");
    public static final ObjectMapper JSON = new ObjectMapper();

    private Vectors() {}

    public static JsonNode json(String file) {
        try {
            return JSON.readTree(ROOT.resolve(file).toFile());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static List<Fr> elements(JsonNode list) {
        return list.valueStream().map(Vectors::element).toList();
    }

    public static Fr element(JsonNode hex) {
        return Fr.fromBytes(HexFormat.of().parseHex(hex.asText()));
    }

    public static List<String> requestNames() throws IOException {
        try (Stream<Path> folders = Files.list(ROOT.resolve("requests"))) {
            return folders.map(folder -> folder.getFileName().toString())
                    .sorted()
                    .toList();
        }
    }

    public static Path payloadFile(String name) {
        return ROOT.resolve("requests").resolve(name).resolve(name.startsWith("porep") ? "c1.json" : "vanilla.json");
    }

    /** The request that a folder's flags and payload describe. */
    public static ProofRequest request(String name) {
        Map<String, String> flags = flags(name);
        ProofKind kind = ProofKind.parse(flags.get("--type"));
        return new ProofRequest(
                kind,
                Long.parseLong(flags.get("--registered-proof")),
                Long.parseLong(flags.getOrDefault("--miner-id", "0")),
                Long.parseLong(flags.getOrDefault("--sector-num", "0")),
                Integer.parseInt(flags.getOrDefault("--partition", "0")),
                HexFormat.of().parseHex(flags.getOrDefault("--randomness", "")),
                HexFormat.of().parseHex(flags.getOrDefault("--comm-r-old", "")),
                HexFormat.of().parseHex(flags.getOrDefault("--comm-r-new", "")),
                HexFormat.of().parseHex(flags.getOrDefault("--comm-d-new", "")),
                kind == ProofKind.POREP ? Payload.c1(payloadFile(name)) : Payload.vanillaFile(payloadFile(name)));
    }

    private static Map<String, String> flags(String name) {
        try {
            String[] words = Files.readString(payloadFile(name).resolveSibling("flags"))
                    .strip()
                    .split(" ", -1);
            Map<String, String> flags = new HashMap<>();
            for (int i = 0; i < words.length; i += 2) {
                flags.put(words[i], words[i + 1]);
            }
            return flags;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
