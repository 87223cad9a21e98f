package sluice.actors.protocol;

import java.util.List;
import java.util.Map;
import sluice.actors.model.AttemptId;
import sluice.actors.model.Credits;
import sluice.actors.model.Epoch;
import sluice.actors.model.Held;
import sluice.actors.model.Mode;
import sluice.actors.model.Offer;
import sluice.actors.model.Resident;
import sluice.actors.model.Role;
import sluice.actors.model.Stage;
import sluice.groth16.prover.Backend;
import sluice.groth16.prover.Checkpoint.Phase;

/** An actor's answer to a query. Times are in milliseconds, and totals count from the start of its process. */
public sealed interface Status extends Wire {
    String name();

    /**
     * A GPU node.
     *
     * @param fallback why it proves on the CPU although a card was wanted; empty for a card, or a CPU that was asked for
     * @param slotsInUse read from the buffers themselves
     * @param slotBytes the host memory of all its slots
     * @param hostBudget the most host memory that resident parameters may take
     * @param slotBudget the most that its slots may take, of which they need only {@code slotBytes}
     * @param timeline what the device did most recently, oldest first
     */
    record GpuStatus(
            String name,
            String device,
            String fallback,
            Offer offer,
            Credits slotsInUse,
            long slotBytes,
            List<Held> held,
            List<Resident> resident,
            Backend.DeviceMemory deviceMemory,
            long hostBudget,
            long slotBudget,
            long proved,
            long busyMillis,
            List<Span> timeline)
            implements Status {
        /** Its share of {@code memory.budget}. */
        public long memoryBudget() {
            return hostBudget + slotBudget;
        }
    }

    /** A stretch of device time in one phase. It starts at a time in milliseconds since 1970. */
    record Span(String circuit, Phase phase, long start, long millis) {}

    /**
     * A synthesis worker.
     *
     * @param slotsInUse its own buffers in use, read from the buffers themselves
     * @param busyMillis summed over its threads
     */
    record SynthStatus(
            String name,
            Offer offer,
            int threads,
            Credits slotsInUse,
            long slotBytes,
            List<Held> held,
            long synthesized,
            long busyMillis)
            implements Status {}

    /**
     * A gateway's queue and attempts.
     *
     * @param creditsInUse Finalizer credits held by open attempts
     * @param queues one for each circuit that has jobs
     * @param attempts the open ones
     */
    record GatewayStatus(
            String name,
            Epoch epoch,
            Credits credits,
            Credits creditsInUse,
            List<Backlog> queues,
            List<Running> attempts)
            implements Status {}

    /** Jobs of one circuit that have not started, and that have. */
    record Backlog(String circuit, int pending, int inProgress) {}

    /** An open attempt, as its gateway sees it. */
    record Running(AttemptId attempt, String circuit, Stage stage, String gpu, String synth, long ageMillis) {}

    record FinalizerStatus(String name, int threads, int pending, long accepted, long rejected, long busyMillis)
            implements Status {}

    /**
     * The cluster as the scheduler sees it.
     *
     * @param waiting partitions that wait for credit, by circuit
     * @param waitingByClass the same partitions, by class
     */
    record CoordinatorStatus(
            String name,
            Epoch epoch,
            List<String> gateways,
            List<Member> workers,
            Map<String, Integer> waiting,
            Credits waitingByClass,
            long assigned)
            implements Status {}

    /** A worker as the Coordinator sees it. */
    record Member(String name, Role role, Mode mode, Credits slots, Credits claimed, long silentMillis) {}

    /**
     * The bulk data of one process.
     *
     * @param buffers how many buffers of its process are alive: zero when idle
     */
    record TransferStatus(
            String name, int buffers, long bufferBytes, int transfers, long bytesReceived, long corruptChunks)
            implements Status {}
}
