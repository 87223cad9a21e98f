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
import sluice.actors.model.Mode;
import sluice.telemetry.Reports;
import sluice.telemetry.report.NodeReport;
import sluice.telemetry.report.Probe;
import sluice.telemetry.report.Snapshot;

/** A fresh snapshot is never one from before it was asked for. */
@Timeout(60)
class ClusterModelTest {
    private final ClusterModel model = new ClusterModel("gate", List::of, () -> 0);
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
}
