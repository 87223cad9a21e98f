package sluice.telemetry.chain;

import static org.assertj.core.api.Assertions.assertThat;
import static sluice.telemetry.chain.StandInChain.EPOCH_MILLIS;
import static sluice.telemetry.chain.StandInChain.MINER;
import static sluice.telemetry.chain.StandInChain.opening;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import sluice.filecoin.ProofKind;
import sluice.gateway.jobs.Arrival;
import sluice.gateway.lotus.rpc.ApiInfo;
import sluice.telemetry.Reports;
import sluice.telemetry.chain.StandInChain.Health;
import sluice.telemetry.model.ClusterModel;
import sluice.telemetry.report.ChainReport;
import sluice.telemetry.report.ChainReport.Deadline.State;
import sluice.telemetry.report.GatewayHealth;
import sluice.telemetry.view.Alert;
import sluice.telemetry.view.ChainStatus;

/** Gateways follow a stand-in chain on a clock that the test moves. Deadline 3 has two partitions, and 5 has one. */
class ChainClockTest {
    private static final long OPEN = opening(3);
    private static final String NO_REQUEST = "No WindowPoSt request has come for deadline 3 of f01000";
    private static final String RUNNING_OUT = "Time is running out for deadline 3 of f01000";
    private static final String NO_CHAIN = "The chain cannot be followed";

    private final class Gateway {
        final Reports reports;
        final ClusterModel model;
        final ChainClock clock;

        Gateway(String name, List<Long> miners, StandInChain... nodes) {
            reports = gateways.containsKey(name) ? gateways.get(name).reports : Reports.gateway(name);
            model = new ClusterModel(name, List::of, () -> now);
            List<ApiInfo> apis =
                    Stream.of(nodes).map(node -> ApiInfo.parse(node.apiInfo())).toList();
            clock = new ChainClock(
                    new ChainSettings(apis, miners, Optional.empty(), Duration.ofMinutes(5)), model, () -> now);
            Optional.ofNullable(gateways.put(name, this)).ifPresent(old -> old.clock.close());
        }

        void asked(long... sectors) {
            clock.hear(new Arrival(
                    ProofKind.WINDOW_POST,
                    MINER,
                    LongStream.of(sectors)
                            .mapToObj(number -> new Arrival.Sector(number, commR(number)))
                            .toList()));
        }
    }

    private final Map<String, Gateway> gateways = new TreeMap<>();
    private StandInChain chain;
    private Gateway gate;
    private long now;

    @BeforeEach
    void start() throws IOException {
        chain = new StandInChain();
        chain.partitions.put(3, List.of(List.of(1L, 2L), List.of(4L, 9L)));
        chain.partitions.put(5, List.of(List.of(3L)));
        LongStream.of(1, 2, 3, 4, 9).forEach(number -> chain.sealed.put(number, commR(number)));
        now = chain.timeOf(OPEN - 50);
        gate = new Gateway("gate", List.of(MINER), chain);
    }

    @AfterEach
    void stop() {
        gateways.values().forEach(gateway -> gateway.clock.close());
        chain.close();
    }

    private static String commR(long seed) {
        return "%016x".formatted(seed) + "00".repeat(24);
    }

    private void mine(long epoch) throws InterruptedException {
        chain.height = epoch;
        pass(chain.timeOf(epoch) - now);
    }

    /** Twice, so that what one gateway finds reaches the others. */
    private void pass(long millis) throws InterruptedException {
        now += millis;
        for (int round = 0; round < 2; round++) {
            for (Gateway gateway : gateways.values()) {
                gateway.clock.step();
            }
            report();
        }
    }

    private void report() {
        for (Gateway gateway : gateways.values()) {
            gateway.reports.health = new GatewayHealth(List.of(), List.of(), null, List.of(), gateway.clock.report());
            gateways.values().forEach(other -> other.model.accept(gateway.reports.at(now), null));
        }
        gateways.values().forEach(gateway -> gateway.model.sample());
    }

    private ChainStatus status() {
        return ChainStatus.of(gate.model.snapshot());
    }

    private State stateAt(long epoch) throws InterruptedException {
        mine(epoch);
        return status().miners().getFirst().deadlines().getFirst().state();
    }

    private List<Alert> alerts() {
        return Alert.all(gate.model.snapshot());
    }

    private List<String> titles() {
        return alerts().stream().map(Alert::title).toList();
    }

    private ChainReport.Audit audit(ProofKind kind, long sector, String commR) throws InterruptedException {
        gate.clock.hear(new Arrival(kind, MINER, List.of(new Arrival.Sector(sector, commR))));
        pass(1);
        return status().miners().getFirst().audit();
    }

    @Test
    void itIsSafeToRestartUntilAChallengeAndAgainOnceEveryPartitionIsOnChain() throws Exception {
        report();
        assertThat(status().safeMillis()).isNull();
        assertThat(titles()).isEmpty();

        mine(OPEN - 50);
        assertThat(status().safeMillis()).isEqualTo(30 * EPOCH_MILLIS);
        assertThat(status().miners().getFirst().deadlines())
                .map(one -> List.of(one.index(), one.challengeAt(), one.closesAt(), one.awaited()))
                .containsExactly(
                        List.of(3, chain.timeOf(OPEN - 20), chain.timeOf(OPEN + 60), List.of(0, 1)),
                        List.of(5, chain.timeOf(OPEN + 100), chain.timeOf(OPEN + 180), List.of(0)));

        mine(OPEN - 20);
        gate.asked(1, 2, 4, 9);
        chain.proved.put(3, List.of(1L));
        mine(OPEN + 6);
        assertThat(status().safeMillis()).isZero();

        chain.proved.put(3, List.of(0L, 1L));
        mine(OPEN + 45);
        assertThat(status().safeMillis()).isEqualTo(55 * EPOCH_MILLIS);
        assertThat(status().safeReason()).contains("deadline 5");
        chain.proved.clear();
        mine(OPEN + 61);
        assertThat(titles()).isEmpty();
    }

    @Test
    void aDeadlinesStateIsTheMostUrgentThingThatCanBeSaidOfIt() throws Exception {
        assertThat(stateAt(OPEN - 21)).isEqualTo(State.TO_COME);
        assertThat(stateAt(OPEN - 20)).isEqualTo(State.UNDER_WAY);
        assertThat(stateAt(OPEN + 10)).isEqualTo(State.NO_REQUEST);
        assertThat(stateAt(OPEN + 40)).isEqualTo(State.RUNNING_OUT);
        chain.proved.put(3, List.of(0L, 1L));
        assertThat(stateAt(OPEN + 45)).isEqualTo(State.PROVED);
    }

    @Test
    void aMinersOnlyDeadlineComesAgainInADay() throws Exception {
        chain.partitions.remove(5);
        chain.proved.put(3, List.of(0L, 1L));
        mine(OPEN + 10);
        assertThat(status().safeMillis()).isEqualTo((2880 - 30) * EPOCH_MILLIS);
    }

    @Test
    void aSectorThatIsAddedFarAheadIsSoonNoticed() throws Exception {
        mine(OPEN - 50);
        chain.partitions.put(30, List.of(List.of(77L)));
        for (int epochs = 1; epochs <= 12; epochs++) {
            mine(OPEN - 50 + epochs);
        }
        assertThat(status().miners().getFirst().deadlines())
                .map(ChainReport.Deadline::index)
                .containsExactly(3, 5, 30);
    }

    @Test
    void aRequestThatNeverComesIsOverdueThenRunsOutAndThenIsMissed() throws Exception {
        mine(OPEN + 1);
        gate.asked(2);
        chain.proved.put(3, List.of(0L));
        mine(OPEN + 9);
        assertThat(titles()).as("Curio asks only once the deadline is open").isEmpty();

        mine(OPEN + 10);
        assertThat(alerts()).singleElement().satisfies(alert -> {
            assertThat(alert.title()).isEqualTo(NO_REQUEST);
            assertThat(alert.critical()).isTrue();
            assertThat(alert.detail()).isEqualTo("It closes in 25 min, and nothing has asked for partition 1.");
            assertThat(alert.remedy()).contains("MaxPending");
        });
        mine(OPEN + 40);
        assertThat(titles()).containsExactly(RUNNING_OUT);

        chain.cronLag = 3;
        mine(OPEN + 61);
        chain.cronLag = 0;
        chain.proved.clear();
        chain.faulty.addAll(List.of(4L, 9L));
        mine(OPEN + 62);
        assertThat(titles()).containsExactly("WindowPoSt was missed for deadline 3 of f01000");
        assertThat(alerts().getFirst().detail()).contains("without partition 1,");
        assertThat(stateAt(OPEN + 63)).isEqualTo(State.MISSED);
        assertThat(status().safeMillis()).isPositive();

        chain.partitions.remove(5);
        mine(OPEN + 181);
        assertThat(titles()).isEmpty();
    }

    @Test
    void aProofThatDoesNotLandRunsOutAndOneThatLandsInTheLastEpochIsNotMissed() throws Exception {
        mine(OPEN - 19);
        gate.asked(1, 9);
        mine(OPEN + 39);
        assertThat(titles()).isEmpty();
        mine(OPEN + 59);
        assertThat(titles()).containsExactly(RUNNING_OUT);
        assertThat(alerts().getFirst().detail()).endsWith("no proof of partitions 0, 1.");
        mine(OPEN + 60);
        assertThat(titles()).isEmpty();
    }

    @Test
    void neitherADryRunNorAnotherDeadlinesRequestNorAWinningPostCounts() throws Exception {
        mine(OPEN - 40);
        gate.asked(1, 2, 4, 9);
        mine(OPEN);
        gate.asked(3);
        audit(ProofKind.WINNING_POST, 1, commR(1));
        mine(OPEN + 10);
        assertThat(alerts().getFirst().detail()).endsWith("partitions 0, 1.");

        gate.asked(1, 4);
        pass(1);
        assertThat(titles()).isEmpty();
    }

    @Test
    void aPartitionOfFaultsIsOwedOnlyIfOneIsRecovering() throws Exception {
        chain.faulty.addAll(List.of(1L, 2L, 4L, 9L));
        mine(OPEN + 10);
        assertThat(titles()).isEmpty();
        chain.recovering.add(9L);
        mine(OPEN + 11);
        assertThat(alerts().getFirst().detail()).endsWith("partition 1.");
    }

    @Test
    void aRequestAtAnotherGatewayCountsAndOutlivesIt() throws Exception {
        var other = new Gateway("other", List.of(MINER), chain);
        mine(OPEN + 1);
        other.asked(1);
        pass(1);
        new Gateway("other", List.of(MINER), chain);
        mine(OPEN + 12);
        assertThat(titles()).containsExactly(NO_REQUEST);
        assertThat(alerts().getFirst().detail()).endsWith("for partition 1.");
    }

    @Test
    void aRequestAtAGatewayThatReadsNoChainMayBeForAnyPartition() throws Exception {
        var blind = new Gateway("blind", List.of());
        mine(OPEN + 1);
        blind.asked(1);
        mine(OPEN + 12);
        assertThat(titles()).isEmpty();
        assertThat(status().miners().getFirst().deadlines().getFirst().unsure()).containsExactly(0, 1);
        mine(OPEN + 40);
        assertThat(titles()).containsExactly(RUNNING_OUT);
    }

    @Test
    void aGatewayThatHasJustStartedIsPatientFromThen() throws Exception {
        now = chain.timeOf(OPEN + 15);
        gate = new Gateway("gate", List.of(MINER), chain);
        mine(OPEN + 24);
        assertThat(titles()).isEmpty();
        mine(OPEN + 25);
        assertThat(titles()).containsExactly(NO_REQUEST);
    }

    @ParameterizedTest
    @EnumSource(names = {"GONE", "CONFUSED"})
    void aNodeInTroubleCostsOneAlertAndLosesNoRequest(Health trouble) throws Exception {
        new Gateway("other", List.of(MINER), chain);
        mine(OPEN + 10);
        chain.health = trouble;
        mine(OPEN + 11);
        assertThat(titles()).as("a hiccup").containsExactly(NO_REQUEST);

        gate.asked(1, 4);
        mine(OPEN + 13);
        assertThat(titles()).containsExactly(NO_CHAIN);
        assertThat(alerts().getFirst().critical()).isFalse();
        assertThat(status().safeMillis()).isNull();
        assertThat(status().miners().getFirst()).satisfies(miner -> {
            assertThat(miner.current()).isFalse();
            assertThat(miner.height()).isEqualTo(OPEN + 10);
            assertThat(miner.deadlines()).isNotEmpty();
        });
        assertThat(alerts() + " " + gate.clock.report()).doesNotContain(chain.token);

        chain.health = Health.SOUND;
        mine(OPEN + 14);
        assertThat(titles()).isEmpty();
    }

    @Test
    void aNodeThatIsBehindCostsOneAlertAndAccusesNoSector() throws Exception {
        mine(OPEN + 10);
        pass(10 * EPOCH_MILLIS);
        assertThat(audit(ProofKind.WINDOW_POST, 50, commR(50)).unchecked()).isOne();
        assertThat(titles()).containsExactly(NO_CHAIN);
        assertThat(alerts().getFirst().detail()).endsWith(" is 5 minutes behind.");

        chain.height = OPEN + 100;
        pass(1);
        assertThat(alerts().getFirst().detail()).contains("this machine's clock");
    }

    @Test
    void aPollThatNeverEndsIsNoticedAndHoldsNoRequestUp() throws Exception {
        mine(OPEN + 10);
        chain.health = Health.HUNG;
        chain.calls.clear();
        gate.clock.start(null, _ -> false);
        while (chain.calls.isEmpty()) {
            Thread.sleep(5);
        }
        now += MinerWatch.SILENT_MILLIS + 1;
        for (int i = 0; i < 1000; i++) {
            gate.asked(1);
        }
        report();
        assertThat(titles()).containsExactly(NO_CHAIN);
    }

    @Test
    void aSecondNodeTakesOver() throws Exception {
        try (var broken = new StandInChain()) {
            broken.height = OPEN - 500;
            gate = new Gateway("gate", List.of(MINER), broken, chain);
            mine(OPEN + 10);
            assertThat(titles()).containsExactly(NO_REQUEST);
        }
    }

    @Test
    void aMinerThatTheChainLacksHidesNoOthersAlertAndMakesSafetyUnknown() throws Exception {
        gate = new Gateway("gate", List.of(MINER, 999L), chain);
        mine(OPEN - 30);
        assertThat(status().safeMillis()).isNull();
        mine(OPEN + 10);
        assertThat(titles()).containsExactly(NO_REQUEST, NO_CHAIN);
        assertThat(alerts().getLast().detail()).contains("f0999", "actor not found");
    }

    @Test
    void aSectorWhoseProofTheChainWouldRejectIsNamedUntilItIsRight() throws Exception {
        mine(OPEN - 50);
        chain.sealed.put(2L, commR(22));
        gate.asked(1, 2, 4, 50, -1);
        pass(1);
        assertThat(alerts()).singleElement().satisfies(alert -> {
            assertThat(alert.title()).isEqualTo("The chain would reject a proof for miner f01000");
            assertThat(alert.detail())
                    .startsWith(
                            "Sector 2, in a WindowPoSt: its comm_r is not the chain's " + StandInChain.cid(commR(22)))
                    .contains("Sector 50, in a WindowPoSt: the chain has no such sector", "18446744073709551615");
        });

        ChainReport.Audit audit = audit(ProofKind.WINDOW_POST, 2, StandInChain.cid(commR(22)));
        assertThat(List.of(audit.compared(), (long) audit.wrongCount())).containsExactly(6L, 2L);
        now += SectorAudit.SHOWN_MILLIS;
        assertThat(gate.clock.report().miners().getFirst().audit().wrong()).isEmpty();
    }

    @Test
    void eachKindIsHeldToTheCommitmentThatTheChainWouldUse() throws Exception {
        mine(OPEN - 50);
        chain.keys.put(1L, commR(100));
        chain.preCommitted.put(60L, commR(60));

        audit(ProofKind.WINNING_POST, 1, commR(100));
        audit(ProofKind.SNAP, 1, commR(100));
        audit(ProofKind.SNAP, 2, commR(2));
        audit(ProofKind.POREP, 60, commR(60));
        audit(ProofKind.POREP, 61, commR(0));
        assertThat(audit(ProofKind.WINDOW_POST, 4, "no CID")).isEqualTo(new ChainReport.Audit(4, 1, 0, List.of()));

        audit(ProofKind.WINDOW_POST, 1, commR(100));
        audit(ProofKind.SNAP, 2, commR(0));
        assertThat(audit(ProofKind.POREP, 60, commR(0)).wrong())
                .map(one -> one.kind().id() + " " + one.sector())
                .containsExactly("wpost 1", "snap 2", "porep 60");
    }
}
