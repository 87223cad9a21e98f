package sluice.actors.protocol;

import java.util.List;
import java.util.Map;
import java.util.Set;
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
import sluice.groth16.prover.GroupSums;

/**
 * Everything that parties say to each other.
 *
 * <p>Any message may be lost, delayed, reordered or repeated. So each states a fact and never a change, and whoever
 * wants something says so again on every tick: the gateway repeats {@link Reserve}, and the GPU node {@link
 * Synthesize}. Those repeats are also the leases on the credits.
 */
public sealed interface Message extends Wire {
    /**
     * To the Coordinator: the jobs at the head of a gateway's queue.
     *
     * @param credits how many attempts its Finalizer will take
     * @param complete whether jobs that are not listed are gone; otherwise only changed jobs are listed
     */
    record GatewayReport(Peer from, long sequence, Epoch epoch, Credits credits, boolean complete, List<Want> wants)
            implements Message {}

    /**
     * To the Coordinator: all that a worker offers and holds.
     *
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
            Set<String> resident,
            Map<String, Long> millis,
            Map<String, Long> loadMillis)
            implements Message {}

    /** From a worker to every gateway, so that WinningPoSt needs no Coordinator. */
    record Presence(Peer from, Role role, long sequence, Offer offer) implements Message {}

    /** The Coordinator's answer to a report that names another epoch. */
    record Announce(Epoch epoch) implements Message {}

    /** From the Coordinator to a gateway: these two nodes have credit for this attempt. */
    record Assign(Epoch epoch, AttemptId attempt, Peer gpu, Peer synth) implements Message {}

    /** From the gateway to the GPU node: take a slot, or keep it. WinningPoSt is taken in any epoch. */
    record Reserve(Epoch epoch, Order order) implements Message {}

    /** From the GPU node to synthesis: the slot is granted. */
    record Synthesize(Order order, BufferRef slot) implements Message {}

    /** To the party upstream: the attempt is alive here. */
    record Progress(AttemptId attempt, Stage stage) implements Message {}

    /** From synthesis to the GPU node. The witness is the granted slot itself if both are in one process. */
    record Synthesized(AttemptId attempt, BufferRef witness, long millis) implements Message {}

    /** To the party downstream: the witness was accepted, or the attempt is cancelled. It leaves a tombstone. */
    record Release(AttemptId attempt) implements Message {}

    /** From the GPU node to the gateway. */
    record Proved(AttemptId attempt, GroupSums sums, StageTimes times) implements Message {}

    /** To the party upstream: the attempt is over here, without a result. */
    record Ended(AttemptId attempt, Ending ending, String reason) implements Message {}

    /** To a GPU node whose sums failed the pairing check: run the known-answer test. */
    record Doubt(AttemptId attempt) implements Message {}

    /** To a GPU node whose sums failed the pairing check, after another device proved that partition. */
    record Blame(AttemptId attempt, String reason) implements Message {}

    /** Between couriers: asks for one chunk of a buffer. */
    record Pull(String replyTo, long transfer, long buffer, long offset, int length) implements Message {}

    /** Between couriers. The checksum is CRC-32C. */
    @SuppressWarnings("ArrayRecordComponent") // Never changed or compared.
    record Chunk(long transfer, long offset, byte[] bytes, int checksum) implements Message {}

    /** Between couriers: that buffer no longer exists. */
    record Gone(long transfer) implements Message {}

    /** From an operator, to any party. */
    record Query(ActorRef<Status> replyTo) implements Message {}

    /** From an operator, to a worker. {@code circuit} is empty unless the action needs one. */
    record Control(Action action, String circuit, ActorRef<ControlResult> replyTo) implements Message {}

    /** To every gateway: the end of this process was ordered, and is no death. */
    record Stopped(String process) implements Message {}

    /** Between actors of one process, so it may hold anything. */
    non-sealed interface Local extends Message, NoSerializationVerificationNeeded {}

    /** From an actor to itself: a tick has passed, or one of its threads has news. It is never sent elsewhere. */
    enum Signal implements Message, NoSerializationVerificationNeeded {
        TICK,
        WAKE
    }
}
