package sluice.telemetry.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Proxy;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sluice.actors.model.Mode;
import sluice.cluster.child.ChildStatus;
import sluice.telemetry.Reports;
import sluice.telemetry.report.Host;
import sluice.telemetry.report.NodeReport;
import sluice.telemetry.report.NodeState;
import sluice.telemetry.report.Probe;
import sluice.telemetry.report.Snapshot;

/** What the model makes of reports that come late, or out of order. */
@Timeout(60)
class ClusterModelTest {
    private long now;
    private final ClusterModel model = new ClusterModel("gate", List::of, () -> now);
    private final Reports box = new Reports("box");
    private final BlockingQueue<CompletableFuture<NodeReport>> questions = new LinkedBlockingQueue<>();
    private final Probe probe =
            (Probe) Proxy.newProxyInstance(Probe.class.getClassLoader(), new Class<?>[] {Probe.class}, (_, _, _) -> {
                var question = new CompletableFuture<NodeReport>();
                questions.add(question);
                return question;
            });

    private NodeReport reportIn(Mode mode) {
        box.statuses.clear();
        box.statuses.add(Reports.device("box/gpu", "", Reports.offer(mode, "wpost-2k")));
        return box.at(0);
    }

    private static Mode modeIn(Snapshot cluster) {
        return cluster.statuses().devices().getFirst().offer().mode();
    }

    @Test
    void callersWhoComeDuringARoundShareTheNext() throws InterruptedException {
        model.accept(reportIn(Mode.SERVING), probe);
        CompletableFuture<Snapshot> before = model.fresh();
        CompletableFuture<NodeReport> firstQuestion = questions.take();
        List<CompletableFuture<Snapshot>> after =
                Stream.generate(model::fresh).limit(1_000).toList();

        firstQuestion.complete(reportIn(Mode.SERVING));
        assertThat(modeIn(before.join())).isEqualTo(Mode.SERVING);
        questions.take().complete(reportIn(Mode.DRAINED));

        assertThat(after).allMatch(answer -> modeIn(answer.join()) == Mode.DRAINED);
        assertThat(questions).isEmpty();
    }

    @Test
    void aReportThatWasOvertakenIsIgnored() {
        NodeReport earlier = reportIn(Mode.SERVING);
        model.accept(reportIn(Mode.DRAINED), probe);
        model.accept(earlier, probe);
        model.sample();

        assertThat(modeIn(model.snapshot())).isEqualTo(Mode.DRAINED);
    }

    @Test
    void whatANodeDoesNotConfirmIsStale() throws InterruptedException {
        model.accept(reportIn(Mode.DRAINED), probe);
        CompletableFuture<Snapshot> fresh = model.fresh();
        questions.take().completeExceptionally(new IllegalStateException("no answer"));

        assertThat(fresh.join().stale()).containsExactly("box/gpu");
    }

    /** A supervisor hears from the new process by a pipe, sooner than its first report can come. */
    @ParameterizedTest
    @CsvSource({"0, RESTARTING", "1, UNREACHABLE"})
    void aRestartLastsUntilTheNewProcessReportsOrDies(int deaths, NodeState.State meanwhile) {
        var device = new Reports("box/gpu0");
        model.accept(device.at(now), probe);
        box.children = List.of(new ChildStatus("box/gpu0", 0, true, null));
        assertThat(deviceAfter(10_000)).isEqualTo(NodeState.State.RESTARTING);

        box.children = List.of(new ChildStatus("box/gpu0", deaths, false, null));
        assertThat(deviceAfter(2_000)).isEqualTo(meanwhile);

        model.accept(device.at(now), probe);
        assertThat(deviceAfter(1_000)).isEqualTo(NodeState.State.UP);
        assertThat(deviceAfter(10_000)).isEqualTo(NodeState.State.UNREACHABLE);
    }

    /** Its last report can be made after it has left the cluster, and still be delivered. */
    @ParameterizedTest
    @CsvSource({"READY, true, RESTARTING", "STOPPING, false, STOPPING", "READY, false, CUT_OFF"})
    void aDeviceThatWasToldToLeaveIsNotCutOff(Host.Life parent, boolean restarting, NodeState.State shown) {
        var device = new Reports("box/gpu0");
        device.life = Host.Life.CUT_OFF;
        box.life = parent;
        box.children = List.of(new ChildStatus("box/gpu0", 0, restarting, null));
        model.accept(device.at(now), probe);

        assertThat(deviceAfter(1_000)).isEqualTo(shown);
    }

    private NodeState.State deviceAfter(long millis) {
        now += millis;
        model.accept(box.at(now), probe);
        model.sample();
        return model.snapshot().node("box/gpu0").orElseThrow().state();
    }
}
