package sluice.app.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.typesafe.config.ConfigFactory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import javax.net.ssl.SSLException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import sluice.actors.NodeRuntime;
import sluice.actors.model.Timing;
import sluice.app.Cli;
import sluice.app.cli.Version;
import sluice.cluster.Credentials;
import sluice.cluster.MemberSettings;
import sluice.cluster.Membership;
import sluice.cluster.NodeAddress;
import sluice.cluster.NodeInfo;
import sluice.cluster.NodeRole;
import sluice.cluster.PeerProbe;

/** {@code sluice cluster rotate}, beginning with files that release 0.1.0 made. */
@Timeout(300)
class RotationTest {
    private static final Path OLD =
            Path.of(System.getProperty("sluice.root"), "app/src/test/resources/certificates-0.1.0");

    private final Map<String, Membership> running = new HashMap<>();

    @TempDir
    Path folder;

    @AfterEach
    void stop() {
        running.values().forEach(Membership::close);
    }

    @Tag("slow")
    @Test
    void aLiveClusterChangesItsAuthorityAndThenRefusesTheOldKey() throws Exception {
        Path fresh = folder.resolve("new");
        assertThat(Cli.run("cluster", "rotate", "--dir", OLD, "--to", fresh)
                        .succeeds()
                        .out())
                .contains("(box1, box2)", fresh.resolve("step-1/NAME.pem").toString());
        // Its holder trusts the new authority, so only the cluster's own check can keep it out.
        Optional<Credentials> leaked = Optional.of(Credentials.read(fresh.resolve("step-1/box1.pem")));
        start("box1", OLD);
        start("box2", OLD);

        for (Path step : List.of(fresh.resolve("step-1"), fresh.resolve("step-2"), fresh)) {
            PeerProbe.reach(running.get("box2").settings().address(), leaked);
            for (String node : List.of("box1", "box2")) {
                running.remove(node).close();
                start(node, step);
            }
        }

        Cli.run("cluster", "init", "--dir", fresh, "box3").succeeds();
        for (Membership node : running.values()) {
            NodeAddress address = node.settings().address();
            assertThatThrownBy(() -> PeerProbe.reach(address, leaked)).isInstanceOf(SSLException.class);
            PeerProbe.reach(address, Optional.of(Credentials.read(fresh.resolve("box3.pem"))));
        }
    }

    @Test
    void theFirstReleasesAuthorityStillSignsAndMixedOrMissingFilesAreRefused() throws IOException {
        Path to = folder.resolve("new");
        Cli.run("cluster", "rotate", "--dir", folder, "--to", to).fails("has no node's file");
        Cli.run("cluster", "rotate", "--dir", OLD, "--to", folder).fails("exists already");
        Files.copy(OLD.resolve("authority.key"), folder.resolve("authority.key"));
        Files.copy(OLD.resolve("box1.pem"), folder.resolve("box1.pem"));
        Cli.run("cluster", "init", "--dir", folder, "box3").succeeds();
        Cli.run("cluster", "rotate", "--dir", folder, "--to", to).succeeds();

        Files.copy(to.resolve("box3.pem"), folder.resolve("box4.pem"));
        Cli.run("cluster", "rotate", "--dir", folder, "--to", folder.resolve("newer"))
                .fails("box4.pem and", "different authorities");
        assertThat(folder.resolve("newer")).doesNotExist();
    }

    /** Returns when it is up beside the one that is running. */
    private void start(String name, Path files) throws IOException, InterruptedException {
        var loopback = new NodeAddress("127.0.0.1", 0);
        var settings = new MemberSettings(
                name,
                Set.of(NodeRole.COORDINATOR),
                loopback,
                loopback.host(),
                running.values().stream().map(node -> node.settings().address()).toList(),
                Optional.of(Credentials.read(files.resolve(name + ".pem"))),
                running.isEmpty());
        var node = new Membership(
                        new NodeRuntime(name, Timing.DEFAULT), settings, Version.RELEASE, ConfigFactory.empty())
                .start();
        running.put(name, node);
        while (node.members().stream()
                        .filter(member -> member.state() == NodeInfo.State.UP)
                        .count()
                < running.size()) {
            Thread.sleep(50);
        }
    }
}
