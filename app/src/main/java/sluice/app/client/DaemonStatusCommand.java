package sluice.app.client;

import cuzk.v1.GPUStatus;
import cuzk.v1.GetStatusRequest;
import cuzk.v1.GetStatusResponse;
import cuzk.v1.QueueStatus;
import cuzk.v1.SRSStatus;
import java.util.List;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import sluice.gateway.cuzk.EngineClient;

@Command(name = "status", description = "Prints a running server's devices, parameters and queues.")
public final class DaemonStatusCommand extends ClientCommand {
    private static final int ID_SHOWN = 8;

    @Override
    protected void run() {
        GetStatusResponse status;
        try (EngineClient client = connect()) {
            status = client.call(engine -> engine.getStatus(GetStatusRequest.getDefaultInstance()));
        }
        line("=== cuzk daemon status ===");
        line("uptime:           %ds", status.getUptimeSeconds());
        line("proofs completed: %d", status.getTotalProofsCompleted());
        line("proofs failed:    %d", status.getTotalProofsFailed());
        line("pinned memory:    %d / %d bytes", status.getPinnedMemoryBytes(), status.getPinnedMemoryLimitBytes());
        section("GPUs", status.getGpusList(), this::device);
        section("Loaded SRS", status.getLoadedSrsList(), this::parameters);
        section("Queues", status.getQueuesList(), this::queue);
    }

    private <T> void section(String title, List<T> rows, Consumer<T> print) {
        if (!rows.isEmpty()) {
            line("%n%s:", title);
            rows.forEach(print);
        }
    }

    private void device(GPUStatus gpu) {
        String job = gpu.getCurrentJobId();
        String activity = job.isEmpty()
                ? "idle"
                : "proving " + gpu.getCurrentProofKind() + " (" + job.substring(0, Math.min(ID_SHOWN, job.length()))
                        + ")";
        line(
                "  [%d] %s — %d MiB / %d MiB VRAM — %s",
                gpu.getOrdinal(), gpu.getName(), gpu.getVramFreeBytes() >> 20, gpu.getVramTotalBytes() >> 20, activity);
    }

    private void parameters(SRSStatus srs) {
        line(
                "  %s (tier=%d, size=%d bytes, refs=%d)",
                srs.getCircuitId(), srs.getTierValue(), srs.getSizeBytes(), srs.getRefCount());
    }

    private void queue(QueueStatus queue) {
        line("  %s: pending=%d, in_progress=%d", queue.getProofKind(), queue.getPending(), queue.getInProgress());
    }
}
