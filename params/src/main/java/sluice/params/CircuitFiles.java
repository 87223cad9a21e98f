package sluice.params;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sluice.filecoin.CircuitId;
import sluice.groth16.FileVersion;
import sluice.groth16.SluiceException;
import sluice.groth16.params.ParameterFile;
import sluice.groth16.params.VerifyingKey;

/** One circuit's two files, and what has been learned from them since they last changed. */
final class CircuitFiles {
    /** Larger than any circuit's verifying key. */
    private static final int KEY_LIMIT = 8 << 20;

    private final CircuitId circuit;
    private final Path keyFile;
    private final Path paramsFile;

    // Guarded by this.
    private @Nullable KeyContent content;
    private @Nullable FileVersion keyVersion;
    private List<Object> paired = List.of();

    /** The bytes of a {@code .vk} file. Checking WindowPoSt's points takes seconds, so it is done at most once. */
    final class KeyContent {
        private final byte[] bytes;
        final boolean official;
        private ParameterStore.@Nullable Key key;
        private @Nullable SluiceException damage;

        private KeyContent(byte[] bytes) {
            this.bytes = bytes;
            this.official = Digests.of(bytes).equals(circuit.verifyingKeyFile().digest());
        }

        synchronized ParameterStore.Key parsed() {
            if (key == null && damage == null) {
                try {
                    VerifyingKey read = VerifyingKey.parse(bytes, keyFile.toString());
                    key = new ParameterStore.Key(read, read.id());
                } catch (SluiceException e) {
                    damage = e;
                }
            }
            if (damage != null) {
                throw new UnusableParametersException(damage);
            }
            return requireNonNull(key);
        }
    }

    CircuitFiles(CircuitId circuit, ParameterFolder folder) {
        this.circuit = circuit;
        this.keyFile = folder.key(circuit);
        this.paramsFile = folder.params(circuit);
    }

    /** The same object for as long as the file holds the same bytes. */
    synchronized KeyContent key() {
        try {
            FileVersion version = FileVersion.of(keyFile);
            if (content == null || !version.equals(keyVersion)) {
                boolean settled = version.isSettled();
                byte[] bytes = head(keyFile, KEY_LIMIT);
                if (content == null || !Arrays.equals(bytes, content.bytes)) {
                    content = new KeyContent(bytes);
                }
                keyVersion = settled ? version : null;
            }
            return content;
        } catch (IOException e) {
            throw unreadable(keyFile, e);
        }
    }

    /** The key, if the {@code .params} file is whole and begins with it. This takes milliseconds. */
    synchronized KeyContent pairedKey() {
        try {
            FileVersion version = FileVersion.of(paramsFile);
            KeyContent key = key();
            if (!paired.equals(List.of(version, key))) {
                boolean settled = version.isSettled();
                ParameterFile.open(paramsFile).close();
                if (!Arrays.equals(key.bytes, head(paramsFile, key.bytes.length))) {
                    throw new SluiceException(
                            "the verifying key " + keyFile + " does not belong to the parameter file beside it");
                }
                paired = settled ? List.of(version, key) : List.of();
            }
            return key;
        } catch (IOException e) {
            throw unreadable(paramsFile, e);
        } catch (SluiceException e) {
            throw new UnusableParametersException(e);
        }
    }

    private UnusableParametersException unreadable(Path file, IOException cause) {
        return new UnusableParametersException(
                cause instanceof NoSuchFileException
                        ? "%s needs %s, which is missing: see 'sluice params --help'".formatted(circuit, file)
                        : "%s needs %s, which cannot be read: %s"
                                .formatted(circuit, file, cause.getClass().getSimpleName()));
    }

    private static byte[] head(Path file, int bytes) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return in.readNBytes(bytes);
        }
    }
}
