package sluice.app.node;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The short form of {@link NamespaceFaultsTest}. */
@Timeout(1200)
@Tag("slow")
class LoopbackFaultsTest {
    /** On a busy machine, five JVMs that start at once miss the usual heartbeats. */
    private static final String PATIENT = "--set=protocol { tick = 2s, silence = 16s }";

    @Test
    void fiveNodesOutliveADamagedChunkAFrozenGpuAndTheCoordinatorsDeath(@TempDir Path folder) throws Exception {
        // All of 127/8 is loopback, so runs at the same time need not share ports.
        long pid = ProcessHandle.current().pid();
        String subnet = "127.%d.%d.".formatted(1 + (pid >> 8) % 250, pid & 0xff);
        try (var nodes = new FiveNodes(folder, subnet, _ -> List.of(), "synth,coordinator", PATIENT)) {
            nodes.start(4);
            nodes.provesAcrossBothGpusAndADamagedChunk(3);

            FiveNodes.Job stuck = nodes.catchAtWork(nodes.gpu1);
            nodes.gpu1.signal("STOP");
            nodes.gpu1.release();
            nodes.assertProved(stuck);
            nodes.gpu1.signal("CONT");

            NodeProcess coordinator = nodes.coordinator() == nodes.synth2 ? nodes.synth2 : nodes.synth1;
            FiveNodes.Job job = nodes.catchAtWork(coordinator);
            coordinator.close();
            nodes.assertProved(job);
            nodes.gateway.awaitIdle(3);
        }
    }
}
