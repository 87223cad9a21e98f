package sluice.app.cli;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import sluice.filecoin.Commitment;
import sluice.filecoin.MinerId;
import sluice.filecoin.ProofKind;
import sluice.filecoin.request.Payload;
import sluice.filecoin.request.ProofRequest;
import sluice.groth16.SluiceException;

/** The flags that describe one request, with cuzk-bench's names and defaults. The docs call them REQUEST. */
public final class RequestOptions {
    private static final int FIELD_BYTES = 32;

    @Option(
            names = {"-t", "--type"},
            paramLabel = "KIND",
            description = "porep (the default), snap, wpost or winning.")
    private ProofKind kind = ProofKind.POREP;

    @Option(names = "--c1", paramLabel = "FILE", description = "PoRep: the commit-phase-1 output, c1.json.")
    private @Nullable Path c1;

    @Option(
            names = "--vanilla",
            paramLabel = "FILE",
            description = "Other kinds: a JSON list of base64 vanilla proofs, or one raw proof.")
    private @Nullable Path vanilla;

    @Option(
            names = "--registered-proof",
            paramLabel = "N",
            description = "The chain's number for the proof type (default: 0). A c1.json names its own.")
    private long registeredProof;

    @Option(names = "--sector-num", paramLabel = "N", description = "PoRep: the sector number (default: 1).")
    private long sectorNumber = 1;

    @Option(names = "--miner-id", paramLabel = "ID", description = "Such as 1000 (the default), f01000 or t01000.")
    private String minerId = "1000";

    @Option(names = "--partition", paramLabel = "N", description = "WindowPoSt: the partition's index (default: 0).")
    private int partition;

    @Option(names = "--randomness", paramLabel = "HEX", description = "PoSt: 32 bytes (default: zeros).")
    private String randomness = "00".repeat(FIELD_BYTES);

    @Option(names = "--comm-r-old", paramLabel = "HEX|CID", description = "SnapDeals: the sector key's commitment.")
    private String commROld = "";

    @Option(
            names = "--comm-r-new",
            paramLabel = "HEX|CID",
            description = "SnapDeals: the updated replica's commitment.")
    private String commRNew = "";

    @Option(names = "--comm-d-new", paramLabel = "HEX|CID", description = "SnapDeals: the new data's commitment.")
    private String commDNew = "";

    /** Whether a flag names the file of a payload. */
    public boolean hasPayload() {
        return c1 != null || vanilla != null;
    }

    /** The request, with its payload not yet parsed. */
    public ProofRequest request() {
        return new ProofRequest(
                kind,
                notNegative("--registered-proof", registeredProof),
                MinerId.parse(minerId),
                notNegative("--sector-num", sectorNumber),
                (int) notNegative("--partition", partition),
                kind.isPost() ? randomness() : new byte[0],
                commitment("--comm-r-old", commROld, Commitment.SEALED),
                commitment("--comm-r-new", commRNew, Commitment.SEALED),
                commitment("--comm-d-new", commDNew, Commitment.UNSEALED),
                kind == ProofKind.POREP
                        ? Payload.c1(file("--c1", c1))
                        : Payload.vanillaFile(file("--vanilla", vanilla)));
    }

    /** The flags that give this request back from its payload's file, and then the other words, quoted for a shell. */
    public static String commandLine(ProofRequest request, Path payload, String... more) {
        ProofKind kind = request.kind();
        HexFormat hex = HexFormat.of();
        List<String> flags = new ArrayList<>(List.of("--type", kind.id()));
        flags.addAll(List.of(kind == ProofKind.POREP ? "--c1" : "--vanilla", payload.toString()));
        flags.addAll(List.of("--registered-proof", Long.toString(request.registeredProof())));
        String miner = Long.toUnsignedString(request.minerId());
        flags.addAll(
                switch (kind) {
                    case POREP -> List.of("--miner-id", miner, "--sector-num", Long.toString(request.sectorNumber()));
                    case SNAP ->
                        List.of(
                                "--comm-r-old", hex.formatHex(request.commROld()),
                                "--comm-r-new", hex.formatHex(request.commRNew()),
                                "--comm-d-new", hex.formatHex(request.commDNew()));
                    case WINDOW_POST, WINNING_POST ->
                        List.of("--miner-id", miner, "--randomness", hex.formatHex(request.randomness()));
                });
        if (request.partitionIndex() != 0) {
            flags.addAll(List.of("--partition", Integer.toString(request.partitionIndex())));
        }
        flags.addAll(List.of(more));
        return flags.stream().map(RequestOptions::quoted).collect(Collectors.joining(" "));
    }

    /** As a POSIX shell reads it back. */
    public static String quoted(String word) {
        return word.matches("[\\p{L}\\p{N}_./:=+,@%-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }

    private Path file(String flag, @Nullable Path file) {
        if (file == null) {
            throw new SluiceException("--type " + kind.id() + " needs " + flag + " FILE");
        }
        if (!Files.isRegularFile(file)) {
            throw new SluiceException(flag + ": " + file + (Files.exists(file) ? " is not a file" : " does not exist"));
        }
        return file;
    }

    private byte[] commitment(String flag, String text, Commitment wanted) {
        try {
            return kind == ProofKind.SNAP ? wanted.parse(text) : new byte[0];
        } catch (SluiceException e) {
            throw new SluiceException("--type snap needs " + flag + ": " + e.getMessage(), e);
        }
    }

    private byte[] randomness() {
        String digits = randomness.strip().replaceFirst("^0[xX]", "");
        if (!digits.matches("\\p{XDigit}{64}")) {
            throw new SluiceException("--type " + kind.id() + " needs --randomness as 64 hex digits");
        }
        return HexFormat.of().parseHex(digits);
    }

    private static long notNegative(String flag, long value) {
        if (value < 0) {
            throw new SluiceException(flag + " cannot be negative");
        }
        return value;
    }
}
