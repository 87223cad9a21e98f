package sluice.actors.protocol;

import java.util.List;
import java.util.Map;
import org.apache.pekko.actor.NoSerializationVerificationNeeded;
import org.apache.pekko.actor.typed.ActorRef;
import sluice.actors.model.AttemptId;
import sluice.actors.model.BufferRef;
import sluice.actors.model.Credits;
import sluice.actors.model.Ending;
import sluice.actors.model.Epoch;
import sluice.actors.model.Held;
import sluice.actors.model.Offer;
import sluice.actors.model.Order;
import sluice.actors.model.Peer;
import sluice.actors.model.Role;
import sluice.actors.model.Stage;
import sluice.actors.model.StageTimes;
import sluice.actors.model.Want;
import sluice.actors.model.WorkClass;
import sluice.groth16.prover.GroupSums;

/**
 * Everything that actors say to each other. Each actor has a sealed protocol of its own here, so that the compiler
 * finds a message that it does not handle.
 *
 * <p>Any message may be lost, delayed, reordered or repeated. So each states a fact and never a change, and whoever
 * wants something says so again on every tick: the gateway repeats {@link Reserve}, and the GPU node {@link
 * Synthesize}. Those repeats are also the leases on the credits.
 */
public sealed interface Message extends Wire {
    sealed interface ToCoordinator extends Message {}

    sealed interface ToGateway extends Message {}

    sealed interface ToGpuWorker extends Message {}

    sealed interface ToSynthesisWorker extends Message {}

    /** What both kinds of worker take. */
    sealed interface ToWorker extends ToGpuWorker, ToSynthesisWorker {}

    sealed interface ToBulkTransfer extends Message {}

    /** What any actor takes. Its host deals with these, and its state machine never sees them. */
    sealed interface ToHost extends Message {}

    /**
     * To the Coordinator: the jobs at the head of a gateway's queue.
     *
     * @param credits how many attempts its Finalizer will take
     * @param complete whether jobs that are not listed are gone; otherwise only changed jobs are listed
     */
    record GatewayReport(Peer from, long sequence, Epoch epoch, Credits credits, boolean complete, List<Want> wants)
            implements ToCoordinator {}

    /**
     * To the Coordinator: all that a worker offers and holds.
     *
     * @param resident the circuits that are loaded, each with its class
     * @param millis the measured time for one partition, by circuit
     * @param loadMillis the measured time to load parameters, by circuit
     */
    record WorkerReport(
            Peer from,
            Role role,
            long sequence,
            Epoch epoch,
            Offer offer,
            List<Held> held,
            Map<String, WorkClass> resident,
            Map<String, Long> millis,
            Map<String, Long> loadMillis)
            implements ToCoordinator {}

    /** From a worker to every gateway, so that WinningPoSt needs no Coordinator. */
    record Presence(Peer from, Role role, long sequence, Offer offer) implements ToGateway {}

    /** The Coordinator's answer to a report that names another epoch. */
    record Announce(Epoch epoch) implements ToGateway, ToWorker {}

    /** From the Coordinator to a gateway: these two nodes have credit for this attempt. */
    record Assign(Epoch epoch, AttemptId attempt, Peer gpu, Peer synth) implements ToGateway {}

    /** From the gateway to the GPU node: take a slot, or keep it. WinningPoSt is taken in any epoch. */
    record Reserve(Epoch epoch, Order order) implements ToGpuWorker {}

    /** From the GPU node to synthesis: the slot is granted. */
    record Synthesize(Order order, BufferRef slot) implements ToSynthesisWorker {}

    /** To the actor upstream: the attempt is alive here. */
    record Progress(AttemptId attempt, Stage stage) implements ToGateway, ToGpuWorker {}

    /** From synthesis to the GPU node. The witness is the granted slot itself if both are in one process. */
    record Synthesized(AttemptId attempt, BufferRef witness, long millis) implements ToGpuWorker {}

    /** To the actor downstream: the witness was accepted, or the attempt is cancelled. It leaves a tombstone. */
    record Release(AttemptId attempt) implements ToWorker {}

    /** From the GPU node to the gateway. */
    record Proved(AttemptId attempt, GroupSums sums, StageTimes times) implements ToGateway {}

    /** To the actor upstream: the attempt is over here, without a result. */
    record Ended(AttemptId attempt, Ending ending, String reason) implements ToGateway, ToGpuWorker {}

    /** To a GPU node whose sums failed the pairing check: run the known-answer test. */
    record Doubt(AttemptId attempt) implements ToGpuWorker {}

    /** To a worker that the evidence holds to have spoilt proofs, of which this attempt was the last: stand aside. */
    record Blame(AttemptId attempt, String reason) implements ToWorker {}

    /** To a worker that was blamed: no other is left for a PoSt, so serve again. */
    record Reprieve(String circuit) implements ToWorker {}

    /**
     * To the gateways, from a process or its parent: the end of that process was ordered, so it is no death. It is sent
     * when the process has no more work to finish, and may come before or after its silence is noticed. A gateway passes
     * it on to a Coordinator that still assigns work there.
     */
    record Stopped(String process) implements ToGateway, ToCoordinator {}

    /** Asks for one chunk of a buffer. */
    record Pull(String replyTo, long transfer, long buffer, long offset, int length) implements ToBulkTransfer {}

    /** The checksum is CRC-32C. */
    @SuppressWarnings("ArrayRecordComponent") // Never changed or compared.
    record Chunk(long transfer, long offset, byte[] bytes, int checksum) implements ToBulkTransfer {}

    /** The buffer of that transfer no longer exists. */
    record Gone(long transfer) implements ToBulkTransfer {}

    /** From an operator, to any actor. */
    record Query(ActorRef<Status> replyTo) implements ToHost {}

    /** From an operator, to a worker. {@code circuit} is empty unless the action needs one. */
    record Control(Action action, String circuit, ActorRef<ControlResult> replyTo) implements ToHost {}

    /** Between actors of one process, so it may hold anything. */
    non-sealed interface Local extends Message, NoSerializationVerificationNeeded {}

    /** From an actor to itself: a tick has passed, or one of its threads has news. It is never sent elsewhere. */
    enum Signal implements ToHost, NoSerializationVerificationNeeded {
        TICK,
        WAKE
    }
}
