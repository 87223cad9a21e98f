package sluice.actors.attempts;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sluice.actors.model.AttemptId;
import sluice.actors.model.BufferRef;
import sluice.actors.model.Credits;
import sluice.actors.model.Epoch;
import sluice.actors.model.JobSpec;
import sluice.actors.model.Offer;
import sluice.actors.model.Peer;
import sluice.actors.model.Rank;
import sluice.actors.model.Role;
import sluice.actors.model.Stage;
import sluice.actors.model.StageTimes;
import sluice.actors.model.Timing;
import sluice.actors.model.Want;
import sluice.actors.model.WorkClass;
import sluice.actors.protocol.Message;
import sluice.actors.protocol.Message.Assign;
import sluice.actors.protocol.Message.Presence;
import sluice.actors.protocol.Message.Progress;
import sluice.actors.protocol.Message.Proved;
import sluice.actors.protocol.Outbox;
import sluice.groth16.prover.GroupSums;

/** One tracker, with the test in the place of its workers, its Coordinator and its Finalizer. */
abstract class TrackerRig {
    static final String POREP = "porep";
    static final String WINDOW = "wpost";
    static final String WINNING = "winning";
    static final String KEY = "key";
    static final Map<String, WorkClass> CLASSES =
            Map.of(POREP, WorkClass.SEALING, WINDOW, WorkClass.WINDOW, WINNING, WorkClass.WINNING);
    static final Timing TIMING = Timing.DEFAULT;

    record Sent(String address, Message message) {}

    private final Recorder recorder = new Recorder();
    final AttemptTracker tracker = new AttemptTracker(TIMING, AttemptPolicy.DEFAULT, recorder);
    /** The workers that speak on every tick. */
    final Map<String, Presence> speaking = new LinkedHashMap<>();

    final List<Sent> sent = new ArrayList<>();
    final List<AttemptRecord> endings = new ArrayList<>();
    final Map<String, Conclusion> conclusions = new HashMap<>();
    final Map<String, Want> wants = new HashMap<>();
    long now;

    private long serial;

    TrackerRig() {
        tracker.join(new Peer("gateway/gateway", "gateway", 0, "gateway"), recorder, now);
    }

    static Offer offer(String keyId, boolean localOnly, String... circuits) {
        Set<String> served = circuits.length == 0 ? CLASSES.keySet() : Set.of(circuits);
        return Offer.serving(
                new Credits(1, 1, 4),
                served.stream().collect(Collectors.toMap(circuit -> circuit, _ -> keyId)),
                served.stream().collect(Collectors.toMap(circuit -> circuit, CLASSES::get)),
                localOnly ? served : Set.of(),
                Set.of(),
                Map.of());
    }

    /** Each in a new process of its own. */
    void gpus(String... names) {
        Stream.of(names).forEach(name -> start(name, name + ++serial, Role.GPU, offer(KEY, false)));
    }

    void synths(String... names) {
        Stream.of(names).forEach(name -> start(name, name + ++serial, Role.SYNTH, offer("", false)));
    }

    void start(String name, String process, Role role, Offer offer) {
        speak(new Peer(name, process, ++serial, name), role, offer);
    }

    void change(String name, UnaryOperator<Offer> change) {
        Presence last = speaking.get(name);
        speak(last.from(), last.role(), change.apply(last.offer()));
    }

    Peer peer(String name) {
        return speaking.get(name).from();
    }

    /** Lets time pass, a tick at a time. */
    void pass(long millis) {
        for (long end = now + millis; now < end; ) {
            now += TIMING.tick();
            List.copyOf(speaking.keySet()).forEach(name -> change(name, offer -> offer));
            tracker.tick(now);
        }
    }

    /** A job of one partition. */
    String submit(String circuit) {
        String id = "job" + ++serial;
        tracker.submit(
                new JobSpec(id, circuit, CLASSES.get(circuit), KEY, 1, Rank.ORDINARY, 0, now),
                AttemptHistory.NONE,
                now);
        return id;
    }

    Want.Part wanted(String job) {
        return wants.get(job).parts().getFirst();
    }

    /** Starts the job's next attempt, and takes it as far as a stage. */
    AttemptId run(String job, String gpu, String synth, Stage stage) {
        var attempt = new AttemptId(job, 0, wanted(job).attempt());
        tracker.receive(new Assign(Epoch.NONE, attempt, peer(gpu), peer(synth)), ++now);
        tracker.prepared(attempt, new BufferRef("", "", 0, 0), now);
        tracker.receive(new Progress(attempt, stage), now);
        return attempt;
    }

    void right(String job, String gpu, String synth) {
        AttemptId attempt = prove(job, gpu, synth);
        tracker.verified(attempt, new byte[0], 0, now);
        tracker.committed(attempt, now);
    }

    void wrong(String job, String gpu, String synth) {
        tracker.rejected(prove(job, gpu, synth), now);
    }

    /** The addresses to which a kind of message has gone. */
    List<String> recipients(Class<? extends Message> kind) {
        return sent.stream()
                .filter(one -> kind.isInstance(one.message))
                .map(Sent::address)
                .distinct()
                .toList();
    }

    private AttemptId prove(String job, String gpu, String synth) {
        return giveSums(run(job, gpu, synth, Stage.PROVING));
    }

    AttemptId giveSums(AttemptId attempt) {
        tracker.receive(
                new Proved(attempt, new GroupSums(new byte[0], new byte[0], new byte[0]), StageTimes.ZERO), ++now);
        return attempt;
    }

    private void speak(Peer peer, Role role, Offer offer) {
        var presence = new Presence(peer, role, ++serial, offer);
        speaking.put(peer.name(), presence);
        tracker.receive(presence, now);
    }

    private final class Recorder implements Outbox, GatewayOrders {
        @Override
        public void send(String address, Message message) {
            sent.add(new Sent(address, message));
        }

        @Override
        public void toCoordinator(Message.ToCoordinator message) {
            if (message instanceof Message.GatewayReport report) {
                report.wants().forEach(want -> wants.put(want.job().id(), want));
            } else {
                send("coordinator", message);
            }
        }

        @Override
        public void toGateways(Message.ToGateway message) {
            throw new AssertionError(message);
        }

        @Override
        public void prepare(JobSpec job, AttemptRecord attempt) {}

        @Override
        public void dropInput(AttemptId attempt) {}

        @Override
        public void check(JobSpec job, AttemptId attempt, GroupSums sums) {}

        @Override
        public void commit(JobSpec job, AttemptId attempt, PartitionProof proof) {}

        @Override
        public void attemptEnded(JobSpec job, AttemptRecord attempt) {
            endings.add(attempt);
        }

        @Override
        public void jobEnded(JobSpec job, Conclusion outcome) {
            conclusions.put(job.id(), outcome);
        }
    }
}
