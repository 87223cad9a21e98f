package sluice.params;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sluice.filecoin.CircuitId;
import sluice.filecoin.SectorSize;
import sluice.groth16.FileVersion;

/** The store does not hold a file's counts against its circuit, so the tiny circuit's files stand in for real ones. */
class ParameterStoreTest {
    private static final Path VECTORS = Path.of(System.getProperty("sluice.root"), "conformance", "vectors");
    private static final CircuitId WINDOW = CircuitId.parse("wpost-2k");

    @TempDir
    Path dir;

    private ParameterStore store;
    private Path keyFile;
    private Path paramsFile;
    private byte[] key;

    @BeforeEach
    void copyFiles() throws IOException {
        store = new ParameterStore(dir, true);
        key = Files.readAllBytes(VECTORS.resolve("tiny/tiny.vk"));
        keyFile = Files.write(store.folder().key(WINDOW), key);
        paramsFile =
                Files.copy(VECTORS.resolve("tiny/tiny.params"), store.folder().params(WINDOW));
    }

    @Test
    void aKeysIdIsTheStartOfItsSha256() {
        assertThat(store.proverKey(WINDOW).id()).isEqualTo("4c057910e8b149f4");
    }

    @Test
    void aReplacedKeyIsNoticedThoughItKeepsItsSizeAndTime() throws IOException {
        while (!FileVersion.of(keyFile).isSettled()) {
            LockSupport.parkNanos(100_000_000);
        }
        ParameterStore.Key before = store.proverKey(WINDOW);
        FileTime modified = Files.getLastModifiedTime(keyFile);
        byte[] other = key.clone();
        System.arraycopy(key, 96, other, 0, 96);
        Files.setLastModifiedTime(Files.write(keyFile, other), modified);

        assertThat(store.key(WINDOW).id()).isNotEqualTo(before.id());
        assertThatThrownBy(() -> store.proverKey(WINDOW)).hasMessageContaining("does not belong");
    }

    @Test
    void aDamagedKeyIsParsedOnceAndItsRepairIsNoticedAtOnce() throws IOException {
        byte[] damaged = key.clone();
        damaged[50] ^= 1;
        Files.write(keyFile, damaged);
        Throwable first = catchThrowable(() -> store.key(WINDOW));
        assertThat(first).isInstanceOf(UnusableParametersException.class).hasMessageContaining(keyFile + " is damaged");
        assertThat(catchThrowable(() -> store.key(WINDOW)).getCause()).isSameAs(first.getCause());

        Files.write(keyFile, key);
        assertThat(store.key(WINDOW).key().bytes()).isEqualTo(key);
    }

    @Test
    void callersShareOneReadingWhichOutlastsATouch() throws IOException {
        List<CompletableFuture<ParameterStore.Key>> calls = Stream.generate(
                        () -> CompletableFuture.supplyAsync(() -> store.key(WINDOW), Thread.ofPlatform()::start))
                .limit(8)
                .toList();
        Files.setLastModifiedTime(keyFile, FileTime.fromMillis(0));
        assertThat(calls).allSatisfy(call -> assertThat(call.join()).isSameAs(store.proverKey(WINDOW)));
    }

    @Test
    void aStrictStoreRefusesATestKeyThatArrivesLater() throws IOException {
        var strict = new ParameterStore(dir, false);
        Files.delete(keyFile);
        assertThatThrownBy(() -> strict.key(WINDOW)).hasMessageContaining(keyFile + ", which is missing");
        strict.refuseTestKey(WINDOW);

        Files.write(keyFile, Arrays.copyOf(key, 100));
        assertThatThrownBy(() -> strict.key(WINDOW)).hasMessageContaining("truncated");
        strict.refuseTestKey(WINDOW);

        Files.write(keyFile, key);
        List<Runnable> uses =
                List.of(() -> strict.key(WINDOW), () -> strict.open(WINDOW), () -> strict.refuseTestKey(WINDOW));
        assertThat(uses)
                .allSatisfy(use -> assertThatThrownBy(use::run)
                        .hasMessageContainingAll("not Filecoin's official ones", keyFile.toString()));
    }

    @Test
    void aTruncatedParameterFileCostsOnlyTheProver() throws IOException {
        byte[] whole = Files.readAllBytes(paramsFile);
        store.open(WINDOW).close();
        Files.write(paramsFile, Arrays.copyOf(whole, whole.length - 1));
        assertThatThrownBy(() -> store.proverKey(WINDOW)).hasMessageContaining(paramsFile + " is truncated");
        ParameterStore.Key gateways = store.key(WINDOW);

        Files.write(paramsFile, whole);
        assertThat(store.proverKey(WINDOW)).isSameAs(gateways);
    }

    @Test
    void theKeysThatCurioFetchesForEverySizeMakeNoSizeExpected() throws IOException {
        for (CircuitId circuit : CircuitId.all()) {
            Files.write(store.folder().key(circuit), key);
        }
        assertThat(store.expected())
                .map(CircuitId::toString)
                .containsExactly("porep-2k", "snap-2k", "wpost-2k", "winning-2k");
        assertThat(new ParameterStore(dir, true, Set.copyOf(CircuitId.matching("Snap"))).expected())
                .map(CircuitId::toString)
                .containsExactly("porep-2k", "wpost-2k", "winning-2k");

        Files.delete(paramsFile);
        assertThat(store.sizes()).containsExactly(SectorSize.values());
        assertThat(new ParameterStore(dir.resolve("absent"), true).expected()).isEmpty();
    }
}
