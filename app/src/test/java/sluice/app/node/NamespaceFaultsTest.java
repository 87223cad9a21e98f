package sluice.app.node;

import static org.assertj.core.api.Assertions.assertThat;

import cuzk.v1.AwaitProofResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import sluice.app.Cli;
import sluice.app.node.FiveNodes.Job;
import sluice.filecoin.CircuitId;
import sluice.filecoin.RegisteredProof;
import sluice.filecoin.fixture.Fixtures;
import sluice.filecoin.request.ProofRequest;

/**
 * Five JVMs in network namespaces make real proofs, while each kind of node in turn is killed, frozen and cut off. The
 * tests share the cluster. Times are printed and not judged.
 */
@Tag("slow")
@Timeout(900)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class NamespaceFaultsTest {
    /** A device that was frozen in mid-proof measures as slow, and is then passed over. So that comes last. */
    enum Fault {
        KILLED,
        CUT_OFF,
        FROZEN
    }

    private static Namespaces network;
    private static FiveNodes nodes;

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        Cli.parameters("winning-2k");
        network = new Namespaces();
        nodes = new FiveNodes(
                folder,
                Namespaces.SUBNET,
                network::add,
                "synth,coordinator,gateway",
                "--set=gpu.circuits=[wpost-2k,winning-2k]",
                "--set=cluster.step-aside=1s");
        nodes.start(6); // A GPU node synthesises its own WinningPoSt.
    }

    @AfterAll
    static void stop() {
        nodes.close();
        network.close();
    }

    @Test
    @Order(1)
    void oneJobIsSpreadOverBothGpuNodes() throws Exception {
        nodes.provesAcrossBothGpusAndADamagedChunk(10);
    }

    @Test
    @Order(2)
    void winningPostDoesNotWaitForANewCoordinator() throws Exception {
        CircuitId circuit = CircuitId.parse("winning-2k");
        ProofRequest winning = Fixtures.create(RegisteredProof.usual(circuit), 1, Fixtures.FULL_PARTITION);
        NodeProcess coordinator = nodes.coordinator();
        assertThat(coordinator).isNotSameAs(nodes.gateway);

        coordinator.close();
        Job block = nodes.submit(winning);
        Job window = nodes.submit(1);

        AwaitProofResponse first = nodes.assertProved(block);
        AwaitProofResponse second = nodes.assertProved(window);
        System.out.printf(
                "Without a Coordinator, WinningPoSt waited %d ms and WindowPoSt %d ms%n",
                first.getQueueWaitMs(), second.getQueueWaitMs());
        assertThat(first.getQueueWaitMs()).isLessThan(second.getQueueWaitMs());
        repair(Fault.KILLED, coordinator);
        nodes.awaitIdle();
    }

    @ParameterizedTest
    @EnumSource
    @Order(3)
    void aGpuNodeIs(Fault fault) throws Exception {
        nodes.survives(nodes.gpu1, () -> inflict(fault, nodes.gpu1), () -> repair(fault, nodes.gpu1));
    }

    @ParameterizedTest
    @EnumSource
    @Order(4)
    void aSynthesisNodeIs(Fault fault) throws Exception {
        NodeProcess node = nodes.coordinator() == nodes.synth2 ? nodes.synth2 : nodes.synth1;

        nodes.survives(node, () -> inflict(fault, node), () -> repair(fault, node));
    }

    @ParameterizedTest
    @EnumSource
    @Order(5)
    void theGatewayIs(Fault fault) throws Exception {
        Job job = nodes.catchAtWork(nodes.gpu2);

        inflict(fault, nodes.gateway);
        nodes.awaitOneDowned(nodes.synth2);
        nodes.synth2.awaitIdle(6);
        if (fault == Fault.CUT_OFF) {
            NodeProcess gateway = nodes.gateway;
            gateway.await("its port to close", () -> gateway.cluster("status").exit() != 0);
            gateway.cluster("status").fails("cannot reach");
            assertThat(gateway.log()).contains("no longer listening, so that clients try another gateway");
        }
        nodes.gpu2.release();
        repair(fault, nodes.gateway);

        nodes.awaitIdle();
        nodes.assertProved(job);
    }

    @Test
    @Order(6)
    void aRollingRestartFailsNoJob() throws Exception {
        List<Job> jobs = new ArrayList<>();
        for (NodeProcess node : nodes.all) {
            jobs.add(nodes.submit(2));
            assertThat(node.stop()).isZero();
            node.start();
            node.awaitReady();
        }

        jobs.forEach(nodes::assertProved);
        nodes.awaitIdle();
    }

    private static void inflict(Fault fault, NodeProcess node) throws Exception {
        switch (fault) {
            case KILLED -> node.close();
            case FROZEN -> node.signal("STOP");
            case CUT_OFF -> network.cut(nodes.hostOf(node));
        }
    }

    private static void repair(Fault fault, NodeProcess node) throws Exception {
        switch (fault) {
            case KILLED -> {
                node.start();
                node.awaitReady();
            }
            case FROZEN -> node.signal("CONT");
            case CUT_OFF -> network.mend(nodes.hostOf(node));
        }
    }
}
