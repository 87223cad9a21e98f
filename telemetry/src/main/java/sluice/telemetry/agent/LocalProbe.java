package sluice.telemetry.agent;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import sluice.actors.protocol.ControlResult;
import sluice.actors.vitals.Receipt;
import sluice.telemetry.jobs.JobIndex;
import sluice.telemetry.jobs.JobQuery;
import sluice.telemetry.report.Host;
import sluice.telemetry.report.Probe;

/** The {@link Probe} of this process. Whatever may take time runs on a thread of its own, off any actor. */
public record LocalProbe(
        String name, Host host, Supplier<Optional<JobIndex>> desk, Function<String, List<Receipt>> receipts)
        implements Probe {
    @Override
    public CompletableFuture<Messages> messages(String path) {
        return aside(() -> new Messages(receipts.apply(path)));
    }

    @Override
    public CompletableFuture<JobQuery.Page> search(JobQuery query) {
        return aside(() -> desk.get().map(jobs -> jobs.search(query)).orElse(JobQuery.Page.EMPTY));
    }

    @Override
    public CompletableFuture<Found> find(String job) {
        return aside(() -> new Found(desk.get().flatMap(jobs -> jobs.find(job)).orElse(null)));
    }

    @Override
    public CompletableFuture<ControlResult> cancel(String job) {
        return aside(() -> ControlResult.done(
                name, desk.get().map(jobs -> jobs.cancel(job)).orElse(false)));
    }

    @Override
    public CompletableFuture<ControlResult> restart(String child) {
        return aside(() -> host.restart(child)
                ? ControlResult.done(child, true)
                : ControlResult.refused(child, child + " is already being started again"));
    }

    private static <T> CompletableFuture<T> aside(Supplier<T> work) {
        return CompletableFuture.supplyAsync(work, Thread::startVirtualThread);
    }
}
