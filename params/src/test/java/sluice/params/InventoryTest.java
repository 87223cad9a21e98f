package sluice.params;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sluice.filecoin.CircuitId;
import sluice.filecoin.OfficialFile;
import sluice.groth16.FileVersion;
import sluice.params.Inventory.State;

class InventoryTest {
    /** Of "abc": RFC 7693, appendix A. */
    private static final String DIGEST = "ba80a53f981c4d0d6a2797b69f12f6e9";

    private static final OfficialFile FILE = new OfficialFile(CircuitId.parse("wpost-2k"), "abc.vk", "Qm", DIGEST);
    private static final FileTime MODIFIED = FileTime.from(Instant.parse("2026-01-02T03:04:05.123456789Z"));

    @TempDir
    Path folder;

    private Path file;
    private Inventory inventory;

    @BeforeEach
    void writeFile() throws IOException {
        file = Files.setLastModifiedTime(Files.writeString(folder.resolve(FILE.name()), "abc"), MODIFIED);
        inventory = new Inventory(new ParameterFolder(folder), new Digests(folder));
    }

    @Test
    void theDigestIsTheFirstQuarterOfBlake2b512() {
        assertThat(Digests.of("abc".getBytes(US_ASCII))).isEqualTo(DIGEST);
    }

    @Test
    void aCheckIsRememberedUntilTheFileChangesEvenIfItKeepsItsSizeAndTime() throws IOException {
        assertThat(inventory.check(FILE, false, new Notices())).isEqualTo(State.OFFICIAL);
        assertThat(inventory.state(FILE)).isEqualTo(State.OFFICIAL);

        FileVersion checked = FileVersion.of(file);
        while (FileVersion.of(file).equals(checked)) {
            Files.setLastModifiedTime(Files.writeString(file, "abd"), MODIFIED);
        }
        assertThat(inventory.state(FILE)).isEqualTo(State.UNCHECKED);
        assertThat(inventory.check(FILE, false, new Notices())).isEqualTo(State.WRONG);
        assertThat(inventory.state(FILE)).isEqualTo(State.WRONG);
    }

    @Test
    void aNoteOfTheFirstReleaseHoldsUnlessTheFileChangedAfterIt() throws IOException {
        FileVersion version = FileVersion.of(file);
        Path note = Files.createDirectory(folder.resolve("digests")).resolve(version.device() + "-" + version.inode());
        try (InputStream sample = getClass().getResourceAsStream("/fa192a7/digest-note")) {
            Files.copy(sample, note);
        }
        assertThat(inventory.state(FILE)).isEqualTo(State.OFFICIAL);

        Files.setLastModifiedTime(note, FileTime.from(Instant.now().minusSeconds(3600)));
        assertThat(inventory.state(FILE)).isEqualTo(State.UNCHECKED);
    }

    /** No one can set a file's ctime, so the sample is given this file's. */
    @Test
    void aNoteOfVersionTwoHoldsForTheFileThatItDescribes() throws IOException {
        FileVersion version = FileVersion.of(file);
        Path note = Files.createDirectory(folder.resolve("digests")).resolve(version.device() + "-" + version.inode());
        try (InputStream sample = getClass().getResourceAsStream("/0.2.0/digest-note")) {
            Files.copy(sample, note);
        }
        assertThat(inventory.state(FILE)).isEqualTo(State.UNCHECKED);

        String changed = Files.getAttribute(file, "unix:ctime").toString();
        Files.writeString(note, Files.readString(note).replace("2026-12-31T06:00:00.987654321Z", changed));
        assertThat(inventory.state(FILE)).isEqualTo(State.OFFICIAL);
    }
}
