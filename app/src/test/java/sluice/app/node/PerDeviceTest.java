package sluice.app.node;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import sluice.actors.attempts.PartitionProof;
import sluice.actors.model.Resident;
import sluice.actors.protocol.ControlResult;
import sluice.actors.protocol.Status.GpuStatus;
import sluice.app.Cli;
import sluice.app.cli.Progress;
import sluice.app.client.RequestFlags;
import sluice.app.config.Settings;
import sluice.app.config.SettingsOptions;
import sluice.cluster.MemberSettings;
import sluice.cluster.NodeRole;
import sluice.filecoin.request.ProofRequest;
import sluice.gateway.GatewaySettings;
import sluice.gateway.jobs.JobResult;
import sluice.gateway.jobs.Submission;
import sluice.gpu.cuda.driver.CudaDevice;

/** Two cards are briefed as their processes would be. They join their parent from this JVM, and prove on its CPU. */
@Timeout(600)
class PerDeviceTest {
    private static final String WINDOW = "wpost-2k";
    private static final String WINNING = "winning-2k";
    private static final String FIRST = "box/gpu0/device";
    private static final String SECOND = "box/gpu1/device";

    private final List<NodeAssembly> nodes = new ArrayList<>();

    @AfterEach
    void stop() {
        nodes.reversed().forEach(NodeAssembly::close);
    }

    @Tag("slow")
    @Test
    void eachCardServesAndKeepsWhatItsEntryNames() throws Exception {
        NodeAssembly parent = start(settings(
                Map.of("device", 0, "circuits", List.of(WINNING)),
                Map.of("device", 1, "circuits", List.of(WINDOW), "keep", List.of(WINDOW))));

        while (parent.observer().administration().devices().join().size() < 2) {
            Thread.sleep(100);
        }
        List<GpuStatus> cards = parent.observer().administration().devices().join();
        assertThat(cards).map(GpuStatus::name).containsExactly(FIRST, SECOND);
        assertThat(cards.getFirst().offer().circuits()).containsOnlyKeys(WINNING);
        assertThat(cards.getLast().offer().circuits()).containsOnlyKeys(WINDOW);
        assertThat(cards.getLast().resident())
                .as("before any job")
                .map(Resident::circuit)
                .containsExactly(WINDOW);

        assertThat(provers(parent, RequestFlags.window(1, 2))).containsExactly(SECOND, SECOND);
        assertThat(parent.admin().evict(WINDOW).join())
                .map(ControlResult::error)
                .containsExactly("", WINDOW + " is kept loaded");
    }

    private static Settings settings(Map<?, ?>... entries) throws IOException {
        Cli.parameters(WINNING);
        Path parameters = Cli.parameters(WINDOW);
        return new SettingsOptions()
                .load(new Progress(new PrintWriter(Writer.nullWriter())))
                .with("params.dir", parameters.toString())
                .with("params.allow-test", true)
                .with("gpu.circuits", List.of(WINDOW, WINNING))
                .with("gpu.per-device", List.of(entries));
    }

    private NodeAssembly start(Settings settings) throws IOException {
        var parent = new NodeAssembly("box", settings, Wiring.PLAIN);
        nodes.add(parent);
        parent.addGateway(GatewaySettings.temporary());
        MemberSettings self = parent.join(MemberSettings.closed("box", EnumSet.allOf(NodeRole.class)))
                .settings();
        for (ChildSettings child : ChildSettings.forEach(List.of(card(0), card(1)), settings, self)) {
            nodes.add(new NodeAssembly(child.name(), Settings.parse(child.settings()), Wiring.PLAIN));
            nodes.getLast().addActorsOf(child, new DeviceSpec.Cpu(2), _ -> {});
            nodes.getLast().join(child.member());
        }
        nodes.forEach(node -> node.ready().join());
        return parent;
    }

    private static DeviceSpec card(int ordinal) {
        return new DeviceSpec.Card(new CudaDevice(ordinal, "absent", 16L << 30, 86), 0);
    }

    /** The device that proved each partition. */
    private static List<String> provers(NodeAssembly parent, ProofRequest request) {
        JobResult result =
                parent.service().submit(Submission.of("", request)).result().join();
        assertThat(result.outcome()).as(result.error()).isEqualTo(JobResult.Outcome.COMPLETED);
        return parent.service().job(result.jobId()).orElseThrow().proofs().stream()
                .map(PartitionProof::gpu)
                .toList();
    }
}
