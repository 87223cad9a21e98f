package sluice.gateway.lotus;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static sluice.gateway.IdleGateway.eventually;
import static sluice.gateway.lotus.LotusTask.WINNING;
import static sluice.gateway.lotus.LotusTask.WPOST;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import sluice.filecoin.CircuitId;
import sluice.filecoin.ProofKind;
import sluice.filecoin.request.Payload;
import sluice.filecoin.request.ProofRequest;
import sluice.filecoin.vanilla.SectorProof;
import sluice.gateway.IdleGateway;
import sluice.gateway.jobs.JobView;
import sluice.gateway.lotus.StandInMiner.Answer;

/** Which sectors are skipped, which failures are not skips, and when the miner is left to prove for itself. */
@Timeout(180)
class PostTest {
    private static final Answer UNREADABLE = new Answer(500, "path not found".getBytes(UTF_8));
    private static final ProofRequest WINDOW = IdleGateway.fixture("wpost-2k", 1);
    private static final long GOOD = SectorProof.readNumber(entry(0));
    private static final long BAD = SectorProof.readNumber(entry(1));

    @TempDir
    Path folder;

    private final CountDownLatch ended = new CountDownLatch(1);
    private StandInMiner miner;
    private WorkerRig rig;

    @BeforeEach
    void prepare() throws IOException {
        miner = new StandInMiner();
        miner.hosts.put("remote", sector -> new Answer(200, entry(sector == GOOD ? 0 : 1)));
        miner.index.put(GOOD, List.of(miner.url("remote")));
        miner.index.put(BAD, List.of(miner.url("bad")));
        rig = new WorkerRig(folder, Set.of(WPOST, WINNING), Duration.ofMinutes(1), miner);
    }

    @AfterEach
    void stop() {
        ended.countDown();
        rig.close();
        miner.close();
    }

    @Test
    void exactlyTheSectorThatIsMissingDamagedOrAnothersIsSkipped() throws Exception {
        rig.start();
        byte[] anothersFiles = entry(1);
        System.arraycopy(entry(0), 40, anothersFiles, 40, anothersFiles.length - 40);
        byte[] anothersCommR = entry(0);
        System.arraycopy(entry(1), 0, anothersCommR, 0, Long.BYTES);
        byte[] flippedSibling = entry(1);
        flippedSibling[200] ^= 1;
        for (Answer answer : List.of(
                UNREADABLE,
                new Answer(200, anothersFiles),
                new Answer(200, anothersCommR),
                new Answer(200, flippedSibling),
                new Answer(200, flippedSibling))) {
            miner.hosts.put("bad", _ -> answer);
            assertSkipsOnlyTheBadSector();
        }
        miner.index.remove(BAD);
        assertSkipsOnlyTheBadSector();
        assertThat(miner.call(WPOST, "Session").has("result")).isTrue();
    }

    @Test
    void aSoundCopyIsFoundBehindOnesThatAreDamagedOrOutOfReach() throws Exception {
        rig.start();
        miner.hosts.put("bad", _ -> UNREADABLE);
        miner.index.put(BAD, List.of(closedUrl(), miner.url("bad"), miner.url("remote")));

        Thread.startVirtualThread(new FutureTask<>(() -> window(true)));

        eventually(() -> rig.gateway.jobs().stream().anyMatch(job -> job.state() == JobView.State.QUEUED));
        assertThat(miner.fileTypesAskedFor).as("the files of updated sectors").containsOnly(24);
    }

    @Test
    void storageThatCannotBeReachedIsNeverASkip() throws Exception {
        rig = new WorkerRig(folder, Set.of(WPOST), Duration.ofSeconds(1), miner).start();
        miner.hosts.put("bad", _ -> UNREADABLE);
        miner.hosts.put("stranger", _ -> new Answer(401, new byte[0]));
        miner.hosts.put("proxy", _ -> new Answer(502, ("Bearer " + miner.token).getBytes(UTF_8)));
        miner.hosts.put("page", _ -> new Answer(200, "<html>".getBytes(UTF_8)));
        miner.hosts.put("hung", _ -> {
            Uninterruptibles.awaitUninterruptibly(ended);
            return UNREADABLE;
        });
        for (String url : List.of(
                closedUrl(),
                "nfs:/x",
                miner.url("stranger"),
                miner.url("proxy"),
                miner.url("page"),
                miner.url("hung"))) {
            miner.index.put(BAD, List.of(miner.url("bad"), url, miner.url("bad")));

            JsonNode reply = window(false);

            assertThat(reply.has("result")).as(url).isFalse();
            assertThat(reply.at("/error/message").asText())
                    .contains("cannot be fetched")
                    .doesNotContain(miner.token);
        }
        assertThat(sessionError(WPOST)).contains("failed twice in a row");
    }

    @Test
    void itReturnsFromItsRestUnderANewSession() throws Exception {
        rig.pace = new Pace(WorkerRig.POLL, WorkerRig.POLL, Duration.ofSeconds(2), Duration.ZERO);
        rig.start();
        JsonNode before = miner.call(WPOST, "Session").get("result");
        miner.index.put(BAD, List.of(closedUrl()));
        window(false);
        assertThat(sessionError(WPOST)).isEmpty();
        window(false);

        eventually(() -> miner.registrations.stream().filter("wpost"::equals).count() == 2);
        assertThat(miner.call(WPOST, "Session").get("result")).isNotNull().isNotEqualTo(before);
    }

    @Test
    void itWithdrawsFromOneKindAndNotTheOther() throws Exception {
        rig.start();
        eventually(() -> miner.registrations.size() == 2);

        rig.unprovable.put(ProofKind.WINDOW_POST, "no device");

        assertThat(sessionError(WPOST)).contains("no device");
        assertThat(sessionError(WINNING)).isEmpty();
        assertThat(serving("wpost")).isZero();
        eventually(() -> serving("winning") == 1);
        rig.unprovable.clear();
        eventually(() -> serving("wpost") == 1);
    }

    @Test
    void storageThatOnlyTheMinerReachesIsNoticedBeforeAnyPost() throws Exception {
        rig.start();
        eventually(() -> miner.registrations.size() == 2);

        miner.storeUrl = closedUrl();
        eventually(() -> sessionError(WPOST).contains("storage store cannot be reached from here"));
        assertThat(sessionError(WINNING)).isNotEmpty();

        miner.reachesItsStore = false;
        eventually(() -> sessionError(WPOST).isEmpty());
    }

    @Test
    void aWinningPostOfADamagedSectorFailsAndIsNotHeldAgainstSluice() throws Exception {
        rig.start();
        miner.hosts.put("bad", _ -> UNREADABLE);
        for (int i = 0; i < 3; i++) {
            JsonNode reply = miner.call(
                    WINNING, "GenerateWinningPoSt", 0, 1000, List.of(challenge(1, false)), WINDOW.randomness());
            assertThat(reply.at("/error/message").asText()).isEqualTo("sector " + BAD + " is missing or damaged");
        }
        assertThat(sessionError(WINNING)).isEmpty();
    }

    @Test
    void aCallOfAFullPartitionsSizeIsReadAndOneSectorMoreIsRefused() throws Exception {
        rig.start();
        List<Object> sectors = Collections.nCopies(2350, challenge(0, false));

        JsonNode reply = miner.call(WPOST, "GenerateWindowPoSt", 13, 1000, sectors, 0, WINDOW.randomness());

        assertThat(reply.at("/error/message").asText()).contains("wpost-32g takes 1 to 2349 sectors");
    }

    private void assertSkipsOnlyTheBadSector() throws Exception {
        JsonNode reply = window(false);
        assertThat(reply.at("/result/Skipped"))
                .as("%s", reply)
                .hasToString("[{\"Miner\":1000,\"Number\":" + BAD + "}]");
    }

    private JsonNode window(boolean updated) throws Exception {
        List<Object> sectors = List.of(challenge(0, updated), challenge(1, updated));
        return miner.call(WPOST, "GenerateWindowPoSt", 10, 1000, sectors, 0, WINDOW.randomness());
    }

    private String sessionError(LotusTask task) {
        try {
            return miner.call(task, "Session").at("/error/message").asText();
        } catch (Exception e) {
            throw new AssertionError(e);
        }
    }

    private double serving(String task) {
        var meters = rig.gateway.service().metrics().registry();
        return meters.get("sluice.lotus.serving").tag("task", task).gauge().value();
    }

    private static Object challenge(int index, boolean updated) {
        SectorProof proof = SectorProof.read(CircuitId.parse("wpost-2k"), entry(index));
        return Map.of(
                "SealProof", 5,
                "SectorNumber", proof.number(),
                "SealedCID", WorkerRig.sealedCid(proof.commR().toBytes()),
                "Challenge",
                        proof.inclusions().stream()
                                .map(one -> one.path().index())
                                .toList(),
                "Update", updated);
    }

    private static byte[] entry(int index) {
        return ((Payload.Entries) WINDOW.payload()).entries().get(index).clone();
    }

    private static String closedUrl() throws IOException {
        return "http://127.0.0.1:" + WorkerRig.freePort() + "/remote";
    }
}
