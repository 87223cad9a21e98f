package sluice.actors.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import sluice.actors.model.Credits;
import sluice.actors.model.Epoch;
import sluice.actors.model.JobSpec;
import sluice.actors.model.Offer;
import sluice.actors.model.Peer;
import sluice.actors.model.Rank;
import sluice.actors.model.Role;
import sluice.actors.model.Timing;
import sluice.actors.model.Want;
import sluice.actors.model.WorkClass;
import sluice.actors.protocol.Message;
import sluice.actors.protocol.Message.Announce;
import sluice.actors.protocol.Message.Assign;
import sluice.actors.protocol.Message.GatewayReport;
import sluice.actors.protocol.Message.WorkerReport;
import sluice.actors.protocol.Outbox;

/** The scheduler's choices, given reports that are written out in full. */
class SchedulerTest {
    private static final String POREP = "porep-32g";
    private static final String SNAP = "snap-32g";
    private static final String WINDOW = "wpost-32g";
    private static final Map<String, String> CIRCUITS = Map.of(POREP, "", SNAP, "", WINDOW, "");
    private static final Map<String, WorkClass> CLASSES =
            Map.of(POREP, WorkClass.SEALING, SNAP, WorkClass.SEALING, WINDOW, WorkClass.WINDOW);
    private static final Credits PLENTY = new Credits(100, 100, 100);

    private final Scheduler scheduler = new Scheduler(Timing.DEFAULT, Scheduler.LOADS_PER_TENURE);
    private final List<Assign> assigned = new ArrayList<>();
    private final List<Epoch> announced = new ArrayList<>();
    private Epoch epoch = new Epoch(1, 9);
    private long sequence;
    private long now;

    @BeforeEach
    void takeOffice() {
        scheduler.join(new Peer("coordinator", "c", 9, "c"), new Recorder(), now);
        scheduler.receive(new GatewayReport(peer("first"), 0, Epoch.NONE, PLENTY, true, List.of()), now);
        synth("synth", "elsewhere", 100);
    }

    @Test
    void servesPostThenOwnWorkByPriorityAndAgeThenTheMarket() {
        want(
                "gateway",
                new JobSpec("market", POREP, WorkClass.SEALING, "", 1, new Rank(true, 9), 1, 0),
                job("young", POREP, 1, 1, 3),
                job("old", POREP, 1, 1, 2),
                new JobSpec("urgent", POREP, WorkClass.SEALING, "", 1, new Rank(false, 1), 1, 4),
                job("post", WINDOW, 1, 1, 5));

        gpu("gpu", 4, POREP, 700);

        assertThat(jobsAssigned()).containsExactly("post", "urgent", "old", "young", "market");
    }

    @Test
    void gatewaysShareEquallyAndSoDoTheMinersOfEach() {
        want("east", job("a", POREP, 10, 1, 0), job("b", POREP, 10, 2, 1));
        want("west", job("c", POREP, 10, 3, 2));

        gpu("gpu", 8, POREP, 700);

        assertThat(jobsAssigned()).containsExactly("a", "c", "b", "c", "a", "c", "b", "c");
    }

    @Test
    void aSlowCardHelpsWithABacklogButNotWithTheLastPartitions() {
        gpu("slow", 2, POREP, 7_000);
        gpu("fast", 2, POREP, 700);
        scheduler.tick(now);

        want("gateway", job("short", POREP, 3, 1, 0));
        assertThat(assigned).extracting(assign -> assign.gpu().name()).containsExactly("fast", "fast");

        want("gateway", job("short", POREP, 3, 1, 0), job("long", POREP, 50, 1, 1));
        assertThat(assigned).extracting(assign -> assign.gpu().name()).endsWith("slow", "slow");
    }

    @Test
    void prefersResidentParametersAndSynthesisBesideTheDevice() {
        gpu("cold", 2, SNAP, 700);
        gpu("warm", 2, WINDOW, 700);
        synth("beside", "warm", 1);

        want("gateway", job("post", WINDOW, 1, 1, 0));

        assertThat(assigned).singleElement().satisfies(assign -> {
            assertThat(assign.gpu().name()).isEqualTo("warm");
            assertThat(assign.synth().name()).isEqualTo("beside");
        });
    }

    @Test
    void aContestedDeviceSwitchesOnlyAfterTenLoadTimes() {
        gpu("gpu", 1, POREP, 700);
        JobSpec[] jobs = {job("snap", SNAP, 5, 1, 0), job("porep", POREP, 5, 1, 1)};
        want("gateway", jobs);

        now = 9_999;
        gpu("gpu", 2, POREP, 700);
        now = 10_000;
        gpu("gpu", 4, POREP, 700);

        assertThat(jobsAssigned()).containsExactly("porep", "porep", "snap", "snap");
    }

    @Test
    void aRetryAvoidsTheNodeThatFailedUnlessThereIsNoOther() {
        gpu("failed", 2, POREP, 700);
        JobSpec job = job("job", POREP, 1, 1, 0);

        report("gateway", List.of(new Want(job, false, List.of(new Want.Part(0, 1, List.of("failed"), "", null)))));
        gpu("other", 2, SNAP, 7_000);
        report("gateway", List.of(new Want(job, false, List.of(new Want.Part(0, 2, List.of("failed"), "", null)))));

        assertThat(assigned).extracting(assign -> assign.gpu().name()).containsExactly("failed", "other");
    }

    @Test
    void retriesThatEachNeedTheOthersDeviceDoNotWaitForEver() {
        gpu("a", 4, POREP, 700);
        gpu("b", 4, SNAP, 700);
        scheduler.tick(now);
        report(
                "gateway",
                List.of(
                        new Want(
                                job("porep", POREP, 1, 1, 0),
                                false,
                                List.of(new Want.Part(0, 1, List.of("a"), "", null))),
                        new Want(
                                job("snap", SNAP, 1, 1, 1),
                                false,
                                List.of(new Want.Part(0, 1, List.of("b"), "", null)))));

        now += 5_000;
        scheduler.tick(now);

        assertThat(jobsAssigned()).containsExactlyInAnyOrder("porep", "snap");
    }

    @Test
    void aSuspectWaitsForAnEmptyDeviceAndThenHasItAlone() {
        gpu("gpu", 1, POREP, 700);
        Want running = waiting(job("running", POREP, 1, 1, 0));
        Want suspect = new Want(job("suspect", POREP, 1, 1, 1), true, running.parts());
        Want later = waiting(job("later", POREP, 1, 1, 2));
        report("gateway", List.of(running, suspect, later));
        gpu("gpu", 4, POREP, 700);
        assertThat(jobsAssigned()).containsExactly("running");

        report("gateway", List.of(suspect, later));

        assertThat(jobsAssigned()).containsExactly("running", "suspect");
    }

    @Test
    void theSuspectsOfOneJobRunTogetherOnOneDevice() {
        gpu("a", 4, POREP, 700);
        gpu("b", 4, POREP, 700);
        Want job = waiting(job("suspect", POREP, 6, 1, 0));

        report("gateway", List.of(new Want(job.job(), true, job.parts())));

        assertThat(assigned).hasSize(4).allMatch(assign -> assign.gpu().name().equals("a"));
    }

    @Test
    void outbidsAHigherEpochAndWaitsForEveryoneToReportAgain() {
        gpu("gpu", 2, POREP, 700);
        epoch = new Epoch(5, 1);
        want("gateway", job("job", POREP, 1, 1, 0));
        assertThat(announced).endsWith(new Epoch(6, 9));

        epoch = new Epoch(6, 9);
        want("gateway", job("job", POREP, 1, 1, 0));
        gpu("gpu", 2, POREP, 700);
        assertThat(assigned).isEmpty();
        synth("synth", "elsewhere", 1);

        assertThat(assigned).singleElement().extracting(Assign::epoch).isEqualTo(epoch);
    }

    @Test
    void aProcessThatWasStoppedGetsNoWorkThoughItStillReports() {
        gpu("leaving", 4, POREP, 100);
        scheduler.receive(new Message.Stopped("leaving"), now);
        gpu("leaving", 4, POREP, 100);
        want("gateway", job("job", POREP, 1, 1, 0));

        assertThat(assigned).isEmpty();
    }

    @Test
    void aJobThatComesBackChangedIsScheduledAsItIsNow() {
        want("gateway", job("job", POREP, 1, 1, 0));
        want("gateway", job("job", SNAP, 1, 1, 0));

        assertThat(scheduler.status(now).waiting()).isEqualTo(Map.of(SNAP, 1));
    }

    private List<String> jobsAssigned() {
        return assigned.stream().map(assign -> assign.attempt().job()).toList();
    }

    private static JobSpec job(String id, String circuit, int partitions, long miner, long acceptedAt) {
        return new JobSpec(id, circuit, CLASSES.get(circuit), "", partitions, Rank.ORDINARY, miner, acceptedAt);
    }

    private static Want waiting(JobSpec job) {
        return new Want(
                job,
                false,
                IntStream.range(0, job.partitions())
                        .mapToObj(k -> new Want.Part(k, 0, List.of(), "", null))
                        .toList());
    }

    private static Peer peer(String name) {
        return new Peer(name, name, 1, name);
    }

    private void want(String gateway, JobSpec... jobs) {
        report(gateway, Stream.of(jobs).map(SchedulerTest::waiting).toList());
    }

    private void report(String gateway, List<Want> wants) {
        scheduler.receive(new GatewayReport(peer(gateway), ++sequence, epoch, PLENTY, true, wants), now);
    }

    private void gpu(String name, int slots, String resident, long millis) {
        scheduler.receive(
                new WorkerReport(
                        peer(name),
                        Role.GPU,
                        ++sequence,
                        epoch,
                        offer(slots),
                        List.of(),
                        Map.of(resident, CLASSES.get(resident)),
                        Map.of(resident, millis),
                        Map.of(resident, 1_000L)),
                now);
    }

    private void synth(String name, String process, int slots) {
        scheduler.receive(
                new WorkerReport(
                        new Peer(name, process, 1, name),
                        Role.SYNTH,
                        ++sequence,
                        epoch,
                        offer(slots),
                        List.of(),
                        Map.of(),
                        Map.of(),
                        Map.of()),
                now);
    }

    private static Offer offer(int slots) {
        return Offer.serving(new Credits(1, 1, slots), CIRCUITS, CLASSES, Set.of(), Set.of(), Map.of());
    }

    private final class Recorder implements Outbox {
        @Override
        public void send(String address, Message message) {
            if (message instanceof Assign assign && !assigned.contains(assign)) {
                assigned.add(assign);
            } else if (message instanceof Announce announce) {
                announced.add(announce.epoch());
            }
        }

        @Override
        public void toCoordinator(Message.ToCoordinator message) {
            throw new AssertionError(message);
        }

        @Override
        public void toGateways(Message.ToGateway message) {
            throw new AssertionError(message);
        }
    }
}
