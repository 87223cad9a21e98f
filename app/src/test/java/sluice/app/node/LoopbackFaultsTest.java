package sluice.app.node;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The short form of {@link NamespaceFaultsTest}. */
@Timeout(1200)
class LoopbackFaultsTest {
    @Test
    void fiveNodesOutliveADamagedChunkAFrozenGpuAndTheCoordinatorsDeath(@TempDir Path folder) throws Exception {
        // All of 127/8 is loopback, so runs at the same time need not share ports.
        long pid = ProcessHandle.current().pid();
        String subnet = "127.%d.%d.".formatted(1 + (pid >> 8) % 250, pid & 0xff);
        try (var nodes = new FiveNodes(folder, subnet, _ -> List.of(), "synth,coordinator")) {
            nodes.start(4);
            nodes.provesAcrossBothGpusAndADamagedChunk(3);

            nodes.survives(nodes.gpu1, () -> nodes.gpu1.signal("STOP"), () -> nodes.gpu1.signal("CONT"));
            assertThat(nodes.gpu1.log()).contains("gpu1 is out of the cluster, and will join it again");

            NodeProcess coordinator = nodes.coordinator() == nodes.synth2 ? nodes.synth2 : nodes.synth1;
            FiveNodes.Job job = nodes.catchAtWork(coordinator);
            coordinator.close();
            nodes.assertProved(job);
            nodes.gateway.awaitIdle(3);
        }
    }
}
