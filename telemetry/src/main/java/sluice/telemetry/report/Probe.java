package sluice.telemetry.report;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import sluice.actors.protocol.ControlResult;
import sluice.actors.protocol.Wire;
import sluice.actors.vitals.Receipt;
import sluice.gateway.jobs.Usage;
import sluice.telemetry.jobs.JobDetail;
import sluice.telemetry.jobs.JobQuery;

/** What can be asked of one node. A future fails if the node does not answer in time. */
public interface Probe {
    record Messages(List<Receipt> latest) implements Wire {}

    record Found(@Nullable JobDetail job) implements Wire {}

    record Used(List<Usage> usage) implements Wire {}

    /** One that is begun after this call. */
    CompletableFuture<NodeReport> report();

    CompletableFuture<Messages> messages(String path);

    CompletableFuture<JobQuery.Page> search(JobQuery query);

    CompletableFuture<Found> find(String job);

    /** From one day to another, both included, as {@link Usage} writes them. */
    CompletableFuture<Used> usage(String first, String last);

    CompletableFuture<ControlResult> cancel(String job);

    CompletableFuture<ControlResult> restart(String child);

    CompletableFuture<ControlResult> dismiss(String job);

    CompletableFuture<ControlResult> route(String changes);
}
