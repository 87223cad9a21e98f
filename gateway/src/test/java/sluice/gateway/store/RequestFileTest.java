package sluice.gateway.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sluice.filecoin.ProofKind;
import sluice.filecoin.hash.Sha254;
import sluice.filecoin.request.Payload;
import sluice.filecoin.request.ProofRequest;

class RequestFileTest {
    private final Random random = new Random(1);

    @TempDir
    Path folder;

    @Test
    void anyRequestComesBackAsItWasWritten() throws IOException {
        for (int round = 0; round < 50; round++) {
            byte[] document = bytes(200_000);
            List<byte[]> entries =
                    Stream.generate(() -> bytes(3_000)).limit(random.nextInt(5)).toList();
            ProofRequest request = request(round % 2 == 0 ? Payload.c1(document) : new Payload.Entries(entries));
            RequestFile.Fingerprint fingerprint = RequestFile.fingerprint(request);
            Path file = write(request);

            ProofRequest read = RequestFile.read(file, fingerprint.digest());

            assertThat(file).hasSize(fingerprint.bytes());
            assertThat(read)
                    .usingRecursiveComparison()
                    .ignoringFields("payload")
                    .isEqualTo(request);
            switch (read.payload()) {
                case Payload.Entries list -> assertThat(list.entries()).containsExactlyElementsOf(entries);
                case Payload.C1 c1 -> {
                    try (InputStream in = c1.source().open()) {
                        assertThat(in.readAllBytes()).isEqualTo(document);
                    }
                }
            }
        }
    }

    @Test
    void movingTheBorderBetweenEntriesChangesTheDigest() throws IOException {
        var left = new Payload.Entries(List.of(new byte[] {1, 2}, new byte[] {3}));
        var right = new Payload.Entries(List.of(new byte[] {1}, new byte[] {2, 3}));
        ProofRequest first = request(left);
        random.setSeed(1);

        assertThat(RequestFile.fingerprint(request(right))).isNotEqualTo(RequestFile.fingerprint(first));
    }

    @Test
    void aChangedByteAnywhereIsNoticed() throws IOException {
        ProofRequest request = request(new Payload.Entries(List.of(bytes(40))));
        String digest = RequestFile.fingerprint(request).digest();
        Path file = write(request);
        byte[] good = Files.readAllBytes(file);

        for (int at = 0; at < good.length; at++) {
            byte[] bad = good.clone();
            bad[at] ^= 0x40;
            Files.write(file, bad);
            assertThatThrownBy(() -> RequestFile.read(file, digest)).hasMessageContaining("has changed");
        }
    }

    @Test
    void aFileOfANewerVersionIsRefused() throws IOException {
        Path file = write(request(new Payload.Entries(List.of())));
        byte[] newer = Files.readAllBytes(file);
        newer[7]++;
        Files.write(file, newer);

        assertThatThrownBy(() -> RequestFile.read(file, HexFormat.of().formatHex(Sha254.sha256(newer))))
                .hasMessageContainingAll(file.toString(), "has version 2, and this Sluice reads version 1");
    }

    /** If this fails, the format has changed and needs a new version. */
    @Test
    void theBytesOfVersionOne() throws IOException {
        byte[] none = {};
        var request = new ProofRequest(
                ProofKind.WINDOW_POST,
                1,
                2,
                3,
                4,
                new byte[] {5},
                none,
                none,
                none,
                new Payload.Entries(List.of(new byte[] {6})));

        assertThat(write(request))
                .binaryContent()
                .asHexString()
                .isEqualTo(
                        "534C5251 00000001 0005 77706F7374 0000000000000001 0000000000000002 0000000000000003 00000004"
                                        .replace(" ", "")
                                + "00000001 05 00000000 00000000 00000000 00000001 00000001 06".replace(" ", ""));
    }

    private Path write(ProofRequest request) throws IOException {
        Path file = folder.resolve("job.request");
        try (OutputStream out = Files.newOutputStream(file)) {
            RequestFile.write(request, out);
        }
        return file;
    }

    private ProofRequest request(Payload payload) {
        return new ProofRequest(
                ProofKind.values()[random.nextInt(4)],
                random.nextLong(),
                random.nextLong(),
                random.nextLong(),
                random.nextInt(),
                bytes(40),
                bytes(40),
                bytes(40),
                bytes(40),
                payload);
    }

    private byte[] bytes(int bound) {
        byte[] bytes = new byte[random.nextInt(bound)];
        random.nextBytes(bytes);
        return bytes;
    }
}
