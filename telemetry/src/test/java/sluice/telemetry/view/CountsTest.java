package sluice.telemetry.view;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import sluice.actors.model.Credits;
import sluice.actors.model.Epoch;
import sluice.actors.model.Mode;
import sluice.actors.model.Offer;
import sluice.actors.model.WorkClass;
import sluice.actors.protocol.Status.CoordinatorStatus;
import sluice.actors.protocol.Status.SynthStatus;
import sluice.actors.wire.ProtocolRange;
import sluice.cluster.NodeAddress;
import sluice.cluster.NodeInfo;
import sluice.cluster.NodeRole;
import sluice.cluster.Release;
import sluice.filecoin.ProofKind;
import sluice.telemetry.Reports;
import sluice.telemetry.flow.Cause;
import sluice.telemetry.jobs.JobRow;
import sluice.telemetry.jobs.Workload;
import sluice.telemetry.model.ClusterModel;
import sluice.telemetry.report.Snapshot;

/** Figures and labels that must not be rounded down to "all is well". */
class CountsTest {
    private final List<NodeInfo> members = new ArrayList<>();
    private final ClusterModel model = new ClusterModel("gate", () -> members, () -> 0);

    private Snapshot after(Reports node) {
        model.accept(node.at(0), null);
        model.sample();
        return model.snapshot();
    }

    private static JobRow post(int miner, JobRow.State state) {
        return new JobRow(
                "job" + miner,
                "",
                "gate",
                ProofKind.WINNING_POST,
                "winning-2k",
                Integer.toString(miner),
                "",
                state,
                List.of(),
                0,
                null,
                null,
                "",
                "",
                "",
                0);
    }

    @Test
    void winningPostsThatWaitAreCountedThoughTheCoordinatorNeverSeesThem() {
        var gate = Reports.gateway("gate");
        gate.statuses.add(
                new CoordinatorStatus("gate/coordinator", Epoch.NONE, List.of(), List.of(), Map.of(), Credits.NONE, 0));
        var winning = new Workload.Tally(ProofKind.WINNING_POST, 0, 0, 0, 2, 16_000, post(2345, JobRow.State.QUEUED));
        gate.jobs = new Workload(1, 0, 6, List.of(winning), List.of(), 0);

        Snapshot cluster = after(gate);
        assertThat(cluster.waitingPartitions()).isEqualTo(2);
        assertThat(Alert.all(cluster)).map(Alert::title).containsExactly("WinningPoSt is late for miner f02345");
    }

    @Test
    void failedPostsThatAreNotListedAreCounted() {
        var gate = Reports.gateway("gate");
        var listed = new Workload.FailedPost(post(7, JobRow.State.FAILED), List.of("6"), 1);
        gate.jobs = new Workload(1, 0, 0, List.of(), List.of(listed), 8);

        List<Alert> alerts = Alert.all(after(gate));
        assertThat(alerts).map(Alert::title).containsExactly("WinningPoSt failed for miner f07", "7 more PoSt failed");
        assertThat(alerts.getFirst().detail()).isEqualTo("Sector 6 is faulty.");
    }

    @Test
    void aGatewaysOwnWorkerForWinningPostIsNeitherTheSynthRoleNorItsCapacity() {
        var release = new Release("1", ProtocolRange.CURRENT, 1);
        members.add(new NodeInfo(
                "gate", new NodeAddress("gate", 1), List.of(NodeRole.GATEWAY), NodeInfo.State.UP, release));
        var gate = Reports.gateway("gate");
        gate.statuses.add(Reports.device("gate/hedge", "", winningOnly(true)));
        gate.statuses.add(new SynthStatus("gate/synth", winningOnly(false), 2, Credits.NONE, 0, List.of(), 0, 0));
        var box = new Reports("box");
        box.statuses.add(Reports.device("box/gpu", "", winningOnly(false)));
        after(box);

        assertThat(NodeView.of(after(gate).node("gate").orElseThrow()).roles()).doesNotContain("synth");
        assertThat(model.flow().bottleneck().cause()).isEqualTo(Cause.NO_SYNTHESIS);
    }

    private static Offer winningOnly(boolean hedge) {
        return new Offer(
                Mode.SERVING,
                "",
                hedge,
                new Credits(4, 0, 0),
                Map.of("winning-2k", ""),
                Map.of("winning-2k", WorkClass.WINNING),
                Set.of(),
                Set.of(),
                Map.of());
    }
}
