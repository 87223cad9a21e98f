package sluice.gateway.cuzk;

import cuzk.v1.EvictSrsResponse;
import cuzk.v1.GPUStatus;
import cuzk.v1.GetStatusResponse;
import cuzk.v1.PreloadSrsResponse;
import cuzk.v1.QueueStatus;
import cuzk.v1.SRSStatus;
import io.grpc.Status;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import sluice.actors.model.Resident;
import sluice.actors.model.Stage;
import sluice.actors.protocol.ControlResult;
import sluice.actors.protocol.Status.GpuStatus;
import sluice.filecoin.CircuitId;
import sluice.filecoin.ProofKind;
import sluice.gateway.JobMetrics;
import sluice.gateway.ProvingService;
import sluice.gateway.jobs.JobView;
import sluice.groth16.SluiceException;

/** The calls that ask or command the provers, with a whole cluster's answers put as cuzk's one machine would put them. */
final class Provers {
    private final ProvingService service;
    private final ProverPool pool;

    Provers(ProvingService service, ProverPool pool) {
        this.service = service;
        this.pool = pool;
    }

    CompletableFuture<GetStatusResponse> status() {
        return pool.devices().thenApply(this::status);
    }

    private GetStatusResponse status(List<GpuStatus> gpus) {
        JobMetrics metrics = service.metrics();
        var status =
                GetStatusResponse.newBuilder().setUptimeSeconds(metrics.uptime().toSeconds());
        for (GpuStatus gpu : gpus) {
            long parameters =
                    gpu.resident().stream().mapToLong(Resident::hostBytes).sum();
            status.addGpus(device(status.getGpusCount(), gpu))
                    .setPinnedMemoryBytes(status.getPinnedMemoryBytes() + parameters + gpu.slotBytes())
                    .setPinnedMemoryLimitBytes(status.getPinnedMemoryLimitBytes() + gpu.memoryBudget());
        }
        gpus.stream()
                .flatMap(gpu -> gpu.resident().stream().map(Resident::circuit))
                .distinct()
                .forEach(circuit -> status.addLoadedSrs(parameters(circuit, gpus)));
        List<JobView> jobs = service.unfinishedJobs();
        for (ProofKind kind : ProofKind.values()) {
            status.setTotalProofsCompleted(status.getTotalProofsCompleted() + metrics.completed(kind))
                    .setTotalProofsFailed(status.getTotalProofsFailed() + metrics.failed(kind));
            List<JobView> ofKind = jobs.stream()
                    .filter(job -> job.info().kind() == kind && !job.info().spare())
                    .toList();
            if (!ofKind.isEmpty()) {
                status.addQueues(queue(kind, ofKind));
            }
        }
        return status.build();
    }

    private static GPUStatus device(int ordinal, GpuStatus gpu) {
        var row = GPUStatus.newBuilder()
                .setOrdinal(ordinal)
                .setName(gpu.device() + " (" + gpu.name() + ")")
                .setVramTotalBytes(gpu.deviceMemory().total())
                .setVramFreeBytes(
                        gpu.deviceMemory().budget() - gpu.deviceMemory().used());
        gpu.held().stream()
                .filter(held -> held.stage() == Stage.PROVING)
                .findFirst()
                .ifPresent(held -> row.setCurrentJobId(held.attempt().job())
                        .setCurrentProofKind(JobMetrics.statusName(
                                CircuitId.parse(held.circuit()).kind())));
        return row.build();
    }

    private static SRSStatus parameters(String circuit, List<GpuStatus> gpus) {
        long bytes = gpus.stream()
                .flatMap(gpu -> gpu.resident().stream())
                .filter(resident -> resident.circuit().equals(circuit))
                .mapToLong(resident -> resident.hostBytes() + resident.deviceBytes())
                .sum();
        long users = gpus.stream()
                .flatMap(gpu -> gpu.held().stream())
                .filter(held -> held.circuit().equals(circuit))
                .count();
        return SRSStatus.newBuilder()
                .setCircuitId(circuit)
                .setSizeBytes(bytes)
                .setRefCount((int) users)
                .build();
    }

    private static QueueStatus queue(ProofKind kind, List<JobView> jobs) {
        int running = (int) jobs.stream()
                .filter(job -> job.state() == JobView.State.RUNNING)
                .count();
        return QueueStatus.newBuilder()
                .setProofKind(JobMetrics.statusName(kind))
                .setPending(jobs.size() - running)
                .setInProgress(running)
                .build();
    }

    CompletableFuture<PreloadSrsResponse> preload(String id) {
        CircuitId circuit = circuit(id);
        try {
            service.loadKey(circuit);
        } catch (SluiceException e) {
            throw Status.FAILED_PRECONDITION.withDescription(e.getMessage()).asRuntimeException();
        }
        return pool.setLoaded(circuit, true)
                .thenApply(Provers::successes)
                .thenApply(done -> PreloadSrsResponse.newBuilder()
                        .setAlreadyLoaded(done.stream().noneMatch(ControlResult::changed))
                        .setLoadTimeMs(done.stream()
                                .mapToLong(ControlResult::millis)
                                .max()
                                .orElse(0))
                        .build());
    }

    CompletableFuture<EvictSrsResponse> evict(String id) {
        return pool.setLoaded(circuit(id), false)
                .thenApply(Provers::successes)
                .thenApply(done -> EvictSrsResponse.newBuilder()
                        .setWasLoaded(done.stream().anyMatch(ControlResult::changed))
                        .setFreedBytes(
                                done.stream().mapToLong(ControlResult::bytes).sum())
                        .build());
    }

    private static CircuitId circuit(String id) {
        try {
            return CircuitId.parse(id);
        } catch (SluiceException e) {
            throw CuzkMessages.invalid(String.valueOf(e.getMessage()));
        }
    }

    /** Not every prover serves every circuit, so a command fails only if none of them carried it out. */
    private static List<ControlResult> successes(List<ControlResult> results) {
        if (results.isEmpty()) {
            throw Status.UNAVAILABLE.withDescription("no prover is up").asRuntimeException();
        }
        List<ControlResult> done =
                results.stream().filter(result -> result.error().isEmpty()).toList();
        if (done.isEmpty()) {
            String reasons = results.stream()
                    .map(result -> result.worker() + ": " + result.error())
                    .collect(Collectors.joining("; "));
            throw Status.FAILED_PRECONDITION.withDescription(reasons).asRuntimeException();
        }
        return done;
    }
}
