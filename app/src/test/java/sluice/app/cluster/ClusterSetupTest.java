package sluice.app.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import sluice.app.Cli;
import sluice.cluster.Credentials;

/** {@code sluice cluster init}, and the settings that {@code sluice serve} refuses before it opens any port. */
@Timeout(120)
class ClusterSetupTest {
    @TempDir
    Path folder;

    private Path box1;

    @BeforeEach
    void init() {
        Cli.run("cluster", "init", "--dir", folder, "box1,box2").succeeds();
        box1 = folder.resolve("box1.pem");
    }

    @Test
    void nodesAddedLaterShareTheAuthorityAndNoFileIsOverwritten() throws IOException {
        String before = Files.readString(box1);

        Cli.run("cluster", "init", "--dir", folder, "box3").succeeds();
        Cli.run("cluster", "init", "--dir", folder, "box4", "box1").fails("box1.pem exists already");

        assertThat(box1).hasContent(before);
        assertThat(folder.resolve("box4.pem")).doesNotExist();
        assertThat(Files.readString(folder.resolve("box3.pem")))
                .endsWith(before.substring(before.lastIndexOf("BEGIN")));
        for (String file : List.of("box1.pem", "authority.key")) {
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder.resolve(file))))
                    .isEqualTo("rw-------");
        }
    }

    @Test
    void refusesABadNameAndALostAuthority() throws IOException {
        Cli.run("cluster", "init", "--dir", folder, "../box").fails("is not a node name");

        Files.delete(folder.resolve("authority.key"));
        Cli.run("cluster", "init", "--dir", folder, "box3").fails("authority.key is missing");
    }

    @Test
    void savedAndPastedFormsOfACertificateAreTheSame() throws IOException {
        String pem = Files.readString(box1);
        List<byte[]> forms = List.of(
                pem.replace("\n", "\r\n").getBytes(StandardCharsets.UTF_8),
                ("\uFEFF" + pem).getBytes(StandardCharsets.UTF_8),
                ("\n" + pem.replace("\n", " \n") + "\n").getBytes(StandardCharsets.UTF_8),
                pem.indent(4).stripTrailing().getBytes(StandardCharsets.UTF_8));

        for (byte[] form : forms) {
            assertThat(Credentials.read(Files.write(box1, form)).toPem()).isEqualTo(pem);
        }
    }

    @Test
    void aFileThatCannotServeIsNamed() throws IOException {
        String pem = Files.readString(box1);
        String other = Files.readString(folder.resolve("box2.pem"));
        String start = "-----BEGIN CERTIFICATE";
        Path mixed = Files.writeString(
                folder.resolve("mixed"), other.substring(0, other.indexOf(start)) + pem.substring(pem.indexOf(start)));
        Path cut = Files.writeString(folder.resolve("cut"), pem.substring(0, pem.length() - 100));
        Path empty = Files.writeString(folder.resolve("empty"), "");

        serve("--bind=127.0.0.1:0", "--certificate", mixed).fails(mixed + " cannot be used", "key");
        serve("--bind=127.0.0.1:0", "--certificate", cut).fails(cut + " cannot be used");
        serve("--bind=127.0.0.1:0", "--certificate", empty).fails(empty + " is not a file from 'sluice cluster init'");
        serve("--bind=127.0.0.1:0", "--certificate", folder.resolve("authority.key"))
                .fails("is the authority's own file");
    }

    @Test
    void settingsThatCannotMakeAClusterAreRefused() {
        serve("--bind=0.0.0.0:0", "--set=cluster.advertise=127.0.0.1").fails("off loopback a node needs --certificate");
        serve("--bind=0.0.0.0:0", "--certificate", box1).fails("other nodes cannot reach 0.0.0.0");
        serve("--bind=127.0.0.1:0", "--certificate", box1, "--plaintext").fails("contradict");
        serve("--roles=gpu").fails("needs --bind");
        serve("--roles=gpu", "--bind=127.0.0.1:0").fails("needs --join");
        serve("--roles=gpus").fails("'gpus' is not gateway, coordinator, synth or gpu");
    }

    private Cli serve(Object... flags) {
        return Cli.run("serve", "--data-dir", folder.resolve("data"), Cli.words(flags));
    }
}
