package sluice.telemetry.view;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import sluice.actors.attempts.PartitionProof;
import sluice.actors.model.Held;
import sluice.actors.model.Resident;
import sluice.actors.model.Stage;
import sluice.actors.model.StageTimes;
import sluice.actors.protocol.Status.FinalizerStatus;
import sluice.actors.protocol.Status.GpuStatus;
import sluice.actors.protocol.Status.Span;
import sluice.actors.protocol.Status.SynthStatus;
import sluice.gateway.JobMetrics;
import sluice.gateway.jobs.JobView;
import sluice.groth16.prover.Checkpoint.Phase;
import sluice.telemetry.jobs.JobIndex;
import sluice.telemetry.jobs.JobRow;
import sluice.telemetry.jobs.Workload;
import sluice.telemetry.model.ClusterModel;
import sluice.telemetry.model.Timelines;
import sluice.telemetry.report.NodeReport;
import sluice.telemetry.report.NodeState;
import sluice.telemetry.report.Snapshot;

/** cuzk's {@code /status}, with the cluster's provers put as one machine's. Jobs and counters are this gateway's. */
public record CuzkStatus(
        double uptimeSecs,
        Memory memory,
        Synthesis synthesis,
        List<Pipeline> pipelines,
        List<Worker> gpuWorkers,
        Allocations allocations,
        Counters counters,
        Buffers buffers) {
    private static final long PIPELINE_KEPT_MILLIS = 30_000;

    record Memory(long totalBytes, long usedBytes, long availableBytes) {}

    record Synthesis(int maxConcurrent, int active) {}

    record Pipeline(
            String jobId,
            String proofKind,
            double startedSecsAgo,
            int totalPartitions,
            int partitionsDone,
            List<Partition> partitions) {}

    record Partition(
            int index,
            String state,
            @Nullable Long synthMs,
            @Nullable Long gpuMs) {}

    record Worker(
            int workerId,
            int gpuOrdinal,
            String state,
            @Nullable String currentJob,
            @Nullable Integer currentPartition,
            @Nullable Double busySecs) {}

    /** Sluice has no precompiled matrices apart from its parameters. */
    record Allocations(List<Allocation> srs, List<Allocation> pce) {}

    record Allocation(String circuitId, long bytes, double lastUsedSecsAgo, boolean evictable) {}

    record Counters(
            long totalCompleted,
            long totalFailed,
            Map<String, Long> completedByKind,
            Map<String, Long> failedByKind,
            long queueDepth) {}

    record Buffers(int synthInFlight, int proversInFlight, int auxInFlight, int shellsInFlight, int pendingHandles) {}

    public static CuzkStatus of(ClusterModel model, Optional<JobIndex> own) {
        Snapshot cluster = model.snapshot();
        NodeReport.Statuses statuses = cluster.statuses();
        int synthesizing = (int) statuses.synths().stream()
                .flatMap(synth -> synth.held().stream())
                .filter(held -> held.stage() == Stage.SYNTHESIZING)
                .count();
        int witnesses = statuses.devices().stream()
                .mapToInt(device -> device.slotsInUse().total())
                .sum();
        int sums = statuses.finalizers().stream()
                .mapToInt(FinalizerStatus::pending)
                .sum();
        int threads = statuses.synths().stream().mapToInt(SynthStatus::threads).sum();
        return new CuzkStatus(
                model.uptimeMillis() / 1e3,
                memory(cluster),
                new Synthesis(threads, synthesizing),
                own.map(jobs -> pipelines(jobs, cluster.at())).orElse(List.of()),
                IntStream.range(0, statuses.devices().size())
                        .mapToObj(index -> worker(index, statuses.devices().get(index), model))
                        .toList(),
                new Allocations(
                        statuses.devices().stream()
                                .flatMap(device ->
                                        device.resident().stream().map(held -> allocation(held, device, model)))
                                .toList(),
                        List.of()),
                counters(model, own.map(JobIndex::jobs).orElse(List.of())),
                new Buffers(synthesizing, witnesses, 0, 0, sums));
    }

    private static Memory memory(Snapshot cluster) {
        List<NodeState> nodes =
                cluster.nodes().stream().filter(NodeState::answering).toList();
        long total = nodes.stream().mapToLong(NodeState::budgetBytes).sum();
        long used = nodes.stream()
                .mapToLong(node -> node.parameterBytes() + node.slotBytes())
                .sum();
        return new Memory(total, used, total - used);
    }

    private static List<Pipeline> pipelines(JobIndex jobs, long now) {
        return jobs.jobs().reversed().stream()
                .filter(job -> !job.info().kind().isPost())
                .filter(job -> job.state() == JobView.State.RUNNING
                        || (job.result().isPresent() && now - JobRow.endOf(job) < PIPELINE_KEPT_MILLIS))
                .map(job -> {
                    JobRow row = jobs.row(job);
                    List<JobRow.Cell> cells = row.partitions();
                    return new Pipeline(
                            row.id(),
                            JobMetrics.statusName(row.kind()),
                            Math.max(0, now - row.acceptedAt()) / 1e3,
                            cells.size(),
                            job.proofs().size(),
                            IntStream.range(0, cells.size())
                                    .mapToObj(index -> partition(job, index, cells.get(index)))
                                    .toList());
                })
                .toList();
    }

    private static Partition partition(JobView job, int index, JobRow.Cell cell) {
        Optional<StageTimes> times = job.proofs().stream()
                .filter(proof -> proof.partition() == index)
                .map(PartitionProof::times)
                .findFirst();
        String state = switch (cell) {
            case PENDING, SYNTHESIZING, DONE -> ApiJson.word(cell);
            case READY -> "synth_done";
            case PROVING, FINALIZING -> "gpu";
            case FAILED, CANCELLED -> "failed";
        };
        return new Partition(
                index,
                state,
                times.map(StageTimes::synthesis).orElse(null),
                times.map(StageTimes::gpu).orElse(null));
    }

    private static Worker worker(int index, GpuStatus device, ClusterModel model) {
        return device.held().stream()
                .filter(held -> held.stage() == Stage.PROVING)
                .findFirst()
                .map(Held::attempt)
                .map(attempt -> new Worker(
                        index,
                        index,
                        "proving",
                        attempt.job(),
                        attempt.partition(),
                        secondsSince(device, span -> span.phase() == Phase.UPLOAD, model)))
                .orElse(new Worker(index, index, "idle", null, null, null));
    }

    private static Allocation allocation(Resident resident, GpuStatus device, ClusterModel model) {
        boolean inUse = device.held().stream().anyMatch(held -> held.circuit().equals(resident.circuit()));
        return new Allocation(
                resident.circuit(),
                resident.hostBytes() + resident.deviceBytes(),
                inUse ? 0 : secondsSince(device, span -> span.circuit().equals(resident.circuit()), model),
                !inUse && !resident.kept());
    }

    /** Since the last such span; if the timeline has none, for as long as it reaches back. */
    private static double secondsSince(GpuStatus device, Predicate<Span> wanted, ClusterModel model) {
        long now = model.snapshot().at();
        return model.timelines().of(device.name(), 0).reversed().stream()
                        .filter(wanted)
                        .mapToLong(span -> Math.max(0, now - span.start() - span.millis()))
                        .findFirst()
                        .orElse(Math.min(model.uptimeMillis(), Timelines.KEPT_MILLIS))
                / 1e3;
    }

    private static Counters counters(ClusterModel model, List<JobView> jobs) {
        List<Workload.Tally> tallies = model.snapshot()
                .node(model.name())
                .map(node -> node.report().jobs())
                .map(Workload::tallies)
                .orElse(List.of());
        return new Counters(
                tallies.stream().mapToLong(Workload.Tally::completed).sum(),
                tallies.stream().mapToLong(Workload.Tally::failed).sum(),
                tallies.stream()
                        .collect(Collectors.toMap(
                                tally -> JobMetrics.statusName(tally.kind()), Workload.Tally::completed)),
                tallies.stream()
                        .collect(
                                Collectors.toMap(tally -> JobMetrics.statusName(tally.kind()), Workload.Tally::failed)),
                jobs.stream()
                        .filter(job -> !job.info().spare())
                        .filter(job -> job.state() == JobView.State.CHECKING || job.state() == JobView.State.QUEUED)
                        .count());
    }
}
