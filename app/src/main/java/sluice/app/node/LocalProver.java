package sluice.app.node;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.DoubleConsumer;
import sluice.actors.protocol.ControlResult;
import sluice.actors.protocol.Status.GpuStatus;
import sluice.app.cli.Progress;
import sluice.app.config.Settings;
import sluice.app.dashboard.NodeStatus;
import sluice.filecoin.CircuitId;
import sluice.gateway.GatewaySettings;
import sluice.gateway.Ticket;
import sluice.gateway.jobs.JobResult;
import sluice.gateway.jobs.JobView;
import sluice.gateway.jobs.Submission;
import sluice.groth16.SluiceException;
import sluice.groth16.prover.DeviceFaultException;

/** A node that lives for one command. It has no port, keeps no jobs, and takes any parameters. Its calls block. */
public final class LocalProver implements AutoCloseable {
    private final CompletableFuture<Void> fault = new CompletableFuture<>();
    private final NodeAssembly node;

    /** It loads nothing for other circuits than these. */
    public LocalProver(Settings settings, Devices devices, List<CircuitId> circuits) throws IOException {
        Settings narrowed = settings.with("gpu.keep", List.of())
                .with("gpu.per-device", List.of())
                .with("gpu.preload", List.of())
                .with("gpu.circuits", circuits.stream().map(CircuitId::toString).toList())
                .with("params.allow-test", true);
        node = NodeAssembly.whole(
                narrowed,
                GatewaySettings.temporary(),
                devices,
                reason -> fault.completeExceptionally(new DeviceFaultException(reason)));
    }

    /** The result of a job that completed. */
    public static JobResult proveOnce(Settings settings, Devices devices, Submission submission, Progress progress)
            throws IOException {
        CircuitId circuit = submission.request().circuit();
        try (var prover = new LocalProver(settings, devices, List.of(circuit))) {
            progress.during("loading parameters", _ -> prover.load(circuit));
            return progress.during("proving", step -> prover.await(prover.submit(submission), step::reached));
        }
    }

    /** Loads the circuit on every device, and returns their state afterwards. */
    public List<GpuStatus> load(CircuitId circuit) {
        join(node.ready());
        for (ControlResult result : join(node.admin().preload(circuit.toString()))) {
            if (!result.error().isEmpty()) {
                throw new SluiceException(result.error());
            }
        }
        node.service().loadKey(circuit);
        return devices();
    }

    public Ticket submit(Submission submission) {
        return node.service().submit(submission);
    }

    /**
     * The result of a job that completed, or else a {@link SluiceException} with the reason that it did not.
     *
     * @param progress is told the share of partitions done
     */
    public JobResult await(Ticket ticket, DoubleConsumer progress) {
        while (!join(ticket.result().thenApply(_ -> true).completeOnTimeout(false, 1, TimeUnit.SECONDS))) {
            JobView job = job(ticket);
            if (job.info().partitions() > 1) {
                progress.accept((double) job.proofs().size() / job.info().partitions());
            }
        }
        JobResult result = join(ticket.result());
        var _ = result.proofOrThrow();
        return result;
    }

    public NodeStatus observer() {
        return node.observer();
    }

    public JobView job(Ticket ticket) {
        return node.service().job(ticket.jobId()).orElseThrow();
    }

    public List<GpuStatus> devices() {
        return join(node.observer().administration().devices());
    }

    /** Nothing restarts a failed device here, so its fault ends the wait. */
    private <T> T join(CompletableFuture<T> future) {
        CompletableFuture.anyOf(future, fault).join();
        return future.join();
    }

    /** After a fault the device may never let go of its buffers, and only the end of the process frees them. */
    @Override
    public void close() {
        if (!fault.isDone()) {
            node.close();
        }
    }
}
