package sluice.gateway.lotus;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static sluice.gateway.IdleGateway.eventually;
import static sluice.gateway.lotus.LotusTask.C2;
import static sluice.gateway.lotus.LotusTask.PR2;
import static sluice.gateway.lotus.StandInMiner.JSON;
import static sluice.gateway.lotus.WorkerRig.VECTORS;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import sluice.filecoin.ProofKind;
import sluice.gateway.lotus.miner.WorkerTypes.CallId;
import sluice.gateway.lotus.miner.WorkerTypes.SectorId;

/** C2 and PR2 of sectors that the official crates sealed, through the troubles that must not cost a miner a sector. */
@Timeout(180)
class SealingTest {
    private static final String POREP = "porep-2k-v1_1";

    @TempDir
    Path folder;

    private StandInMiner miner;
    private StandInMiner other;
    private WorkerRig rig;

    @BeforeEach
    void prepare() throws IOException {
        miner = new StandInMiner();
        other = new StandInMiner();
        rig = new WorkerRig(folder, Set.of(C2, PR2), Duration.ofMinutes(1), miner, other);
    }

    @AfterEach
    void stop() {
        rig.close();
        miner.close();
        other.close();
    }

    @Test
    void aCallIsAnsweredAfterBothSidesHaveRestartedAndOnlyToItsOwnMiner() throws Exception {
        rig.start();
        JsonNode call = commit(1).get("result");
        assertThat(call.get("Sector")).hasToString("{\"Miner\":1000,\"Number\":1}");

        miner.down = true;
        rig.restartWithProof(rig.newestJob(), WorkerRig.officialProof(POREP));
        eventually(() -> rig.gateway.service().unfinishedJobs().isEmpty());
        miner.restart();
        miner.down = false;

        eventually(() -> rig.gateway.service().owed().isEmpty() && miner.workers.containsKey("sealing"));
        assertThat(miner.returns).singleElement().satisfies(answer -> {
            assertThat(answer.get("method").asText()).isEqualTo("Filecoin.ReturnSealCommit2");
            assertThat(answer.get("call")).isEqualTo(call);
            assertThat(answer.get("proof").binaryValue()).isEqualTo(WorkerRig.officialProof(POREP));
            assertThat(answer.get("error").isNull()).isTrue();
        });
        assertThat(other.returns).isEmpty();

        JsonNode askedAgain = commit(1).get("result");
        eventually(() -> miner.returns.size() == 2);
        assertThat(miner.returns.getLast().get("call")).isEqualTo(askedAgain).isNotEqualTo(call);
        assertThat(rig.gateway.jobs()).hasSize(1);
    }

    @Test
    void anUpdateTakesItsCommitmentsFromCidsAndItsTypeFromTheSeal() throws Exception {
        rig.start();
        List<String> flags = List.of(Files.readString(VECTORS.resolve("requests/snap-2k/flags"))
                .strip()
                .split(" "));
        List<byte[]> commitments = Stream.of("--comm-r-old", "--comm-r-new", "--comm-d-new")
                .map(flag -> HexFormat.of().parseHex(flags.get(flags.indexOf(flag) + 1)))
                .toList();
        miner.call(
                PR2,
                "ProveReplicaUpdate2",
                sector(1),
                WorkerRig.sealedCid(commitments.get(0)),
                WorkerRig.sealedCid(commitments.get(1)),
                WorkerRig.cid("0181e203922020", commitments.get(2)),
                JSON.readTree(VECTORS.resolve("requests/snap-2k/vanilla.json").toFile()));

        rig.restartWithProof(rig.newestJob(), WorkerRig.officialProof("snap-2k"));

        eventually(() -> !miner.returns.isEmpty());
        assertThat(miner.returns.getFirst().get("method").asText()).isEqualTo("Filecoin.ReturnProveReplicaUpdate2");
        assertThat(miner.returns.getFirst().get("proof").binaryValue()).isEqualTo(WorkerRig.officialProof("snap-2k"));
    }

    @Test
    void aFullSpoolPausesTheMinerAndFailsNothing() throws Exception {
        rig.start();
        commit(1);
        long one = rig.gateway.service().unfinishedJobs().getFirst().info().spoolBytes();
        rig.close();
        rig.jobs = WorkerRig.withSpool(folder, one);
        rig.start();
        eventually(() -> miner.registrations.size() == 2);
        String first = rig.newestJob();

        var second = new FutureTask<>(() -> commit(2));
        Thread.startVirtualThread(second);
        eventually(() -> sessionError().contains("the spool is full"));
        assertThat(miner.call(C2, "TaskTypes").get("result")).isEmpty();
        assertThat(second).isNotDone();

        rig.gateway.service().cancelForAll(first).join();
        assertThat(second.get().at("/result/Sector/Number").asInt()).isEqualTo(2);
        assertThat(sessionError()).isEmpty();
        assertThat(miner.registrations)
                .as("a new session would double its share")
                .hasSize(2);
    }

    @Test
    void aCallThatStillWaitsForRoomAtAStopIsAcknowledgedAndGivenBack() throws Exception {
        rig.jobs = WorkerRig.withSpool(folder, 1);
        rig.start();
        var waiting = new FutureTask<>(() -> commit(1));
        Thread.startVirtualThread(waiting);
        eventually(() -> sessionError().contains("the spool is full"));

        rig.worker.leaveSealing();

        JsonNode call = waiting.get().get("result");
        assertThat(miner.returns).singleElement().satisfies(answer -> {
            assertThat(answer.get("call")).isEqualTo(call);
            assertThat(answer.at("/error/Message").asText()).contains("no room");
        });
    }

    @Test
    void aSectorsSecondFailureOfOursWaitsUntilAnotherSectorIsProved() throws Exception {
        rig.start();
        failOurselves();
        eventually(() -> miner.returns.size() == 1);
        assertThat(miner.returns.getFirst().at("/error/Message").asText()).contains("cancelled");

        failOurselves();
        for (int tries = 2; tries <= 4; tries++) {
            miner.call(C2, "SealCommit2", sector(9), "not a C1".getBytes(ISO_8859_1));
            int expected = tries;
            eventually(() -> miner.returns.size() == expected);
        }
        assertThat(miner.returns.subList(1, 4))
                .as("a request's own fault is never held back")
                .allMatch(answer -> answer.at("/call/Sector/Number").asInt() == 9);

        String v1 = c1("porep-2k-v1");
        other.call(C2, "SealCommit2", sector(1), v1);
        rig.restartWithProof(rig.newestJob(), WorkerRig.officialProof("porep-2k-v1"));
        eventually(() -> miner.returns.size() == 5);
        assertThat(miner.returns.getLast().at("/error/Message").asText()).contains("cancelled");
    }

    @Test
    void callsThatWereLostWithTheDataFolderAreFailedAndOthersAreLeft(@TempDir Path empty) throws Exception {
        rig.start();
        JsonNode lost = commit(1).get("result");
        rig.close();
        rig.jobs = WorkerRig.withSpool(empty, 1L << 30);
        rig.start();
        eventually(() -> miner.registrations.size() == 2);
        JsonNode kept = commit(1).get("result");
        Object anotherWorkers = Map.of("Sector", Map.of("Miner", 1000, "Number", 5), "ID", UUID.randomUUID());
        Stream.of(lost, kept, anotherWorkers)
                .forEach(call -> miner.openJobs.add(Map.of("ID", call, "Task", "seal/v0/commit/2", "RunWait", -1)));

        miner.restart();

        eventually(() -> miner.workers.containsKey("sealing"));
        assertThat(miner.returns).isNotEmpty().allSatisfy(answer -> {
            assertThat(answer.get("call")).isEqualTo(lost);
            assertThat(answer.at("/error/Code").asInt()).isEqualTo(101);
        });
    }

    @Test
    void aTaskThatCannotBeProvedIsNotOfferedUntilItCan() throws Exception {
        rig.unprovable.put(ProofKind.SNAP, "no parameters");
        rig.start();
        assertThat(miner.call(C2, "TaskTypes").get("result")).hasToString("{\"seal/v0/commit/2\":{}}");
        assertThat(miner.call(C2, "Info").at("/result/Resources/Resources/seal~1v0~1commit~12/8/MaxConcurrent"))
                .hasToString("16");

        rig.unprovable.put(ProofKind.POREP, "no device");
        assertThat(sessionError()).contains("no device");
        assertThat(commit(1).has("result")).as("a call that was on its way").isTrue();

        rig.unprovable.clear();
        eventually(() -> miner.registrations.size() == 2);
        assertThat(miner.call(C2, "TaskTypes").get("result")).hasSize(2);
    }

    @Test
    void aStoppingGatewayStoresALastCallAndStaysUntilTheMinersKnow() throws Exception {
        rig.start();
        eventually(() -> miner.registrations.size() == 1 && other.registrations.size() == 1);
        rig.intake.holdSealing(true);
        rig.worker.leave();

        assertThat(commit(1).has("result")).isTrue();
        assertThat(rig.gateway.service().owed()).hasSize(1);
        assertThat(miner.call(C2, "Session").get("result").asText()).isEqualTo(new UUID(0, 0).toString());
        assertThat(rig.worker.busy()).isTrue();
        other.call(C2, "Session");
        eventually(() -> !rig.worker.busy());
    }

    @Test
    void noTokenIsStored() throws Exception {
        rig.start();
        commit(1);
        try (Stream<Path> files = Files.walk(folder)) {
            assertThat(files.filter(Files::isRegularFile))
                    .hasSizeGreaterThan(2)
                    .allSatisfy(file -> assertThat(Files.readString(file, ISO_8859_1))
                            .doesNotContain(miner.token, miner.workerToken));
        }
    }

    @Test
    void theFirstStoredFormOfAnAddressIsStillRead() {
        String stored = "lotus/1 10.0.0.5:2345 pr2 1000 42 0b5a8c1e-7d52-4f0e-9c35-5d2a8e6f1b07";
        var call = new CallId(new SectorId(1000, 42), UUID.fromString("0b5a8c1e-7d52-4f0e-9c35-5d2a8e6f1b07"));

        assertThat(ReturnAddress.parse(stored)).contains(new ReturnAddress("10.0.0.5:2345", PR2, call));
        assertThat(ReturnAddress.parse("another door's")).isEmpty();
    }

    private void failOurselves() throws Exception {
        commit(1);
        rig.gateway.service().cancelForAll(rig.newestJob()).join();
    }

    private String sessionError() {
        try {
            return miner.call(C2, "Session").at("/error/message").asText();
        } catch (Exception e) {
            throw new AssertionError(e);
        }
    }

    private JsonNode commit(long number) throws Exception {
        return miner.call(C2, "SealCommit2", sector(number), c1(POREP));
    }

    private static String c1(String request) throws IOException {
        return JSON.readTree(VECTORS.resolve("requests/" + request + "/c1.json").toFile())
                .get("Phase1Out")
                .asText();
    }

    private static Object sector(long number) {
        return Map.of("ID", Map.of("Miner", 1000, "Number", number), "ProofType", 5);
    }
}
