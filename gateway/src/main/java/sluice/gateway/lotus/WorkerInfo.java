package sluice.gateway.lotus;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import sluice.filecoin.ProofKind;
import sluice.filecoin.RegisteredProof;

/** The answer to {@code Info}. Sluice schedules its own memory and cards, so the miner is given only a count of calls. */
final class WorkerInfo {
    private WorkerInfo() {}

    static Object of(String hostname, List<LotusTask> tasks, int atOnce) {
        // Lotus looks a PoSt's limits up by seal type too, and divides by the processors and the memory.
        Map<Integer, Object> bySealType = RegisteredProof.all(ProofKind.POREP).stream()
                .collect(Collectors.toMap(RegisteredProof::number, _ -> Map.of("MaxConcurrent", atOnce)));
        Map<String, Object> resources = Map.of(
                "CPUs", Runtime.getRuntime().availableProcessors(),
                "MemPhysical", Runtime.getRuntime().maxMemory(),
                "GPUs", List.of(),
                "Resources", tasks.stream().collect(Collectors.toMap(LotusTask::taskType, _ -> bySealType)));
        return Map.of("Hostname", hostname, "IgnoreResources", true, "Resources", resources);
    }
}
