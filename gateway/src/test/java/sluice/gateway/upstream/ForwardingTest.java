package sluice.gateway.upstream;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static sluice.gateway.IdleGateway.eventually;
import static sluice.gateway.upstream.RouterRig.LIE;
import static sluice.gateway.upstream.RouterRig.POST;
import static sluice.gateway.upstream.RouterRig.PROOF;

import com.google.protobuf.ByteString;
import cuzk.v1.AwaitProofRequest;
import cuzk.v1.AwaitProofResponse;
import cuzk.v1.CancelProofRequest;
import cuzk.v1.ProveResponse;
import cuzk.v1.SubmitProofRequest;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import sluice.filecoin.ProofKind;
import sluice.gateway.IdleGateway;
import sluice.gateway.ProvingService;
import sluice.gateway.cuzk.Endpoint;
import sluice.gateway.cuzk.EngineClient;
import sluice.gateway.jobs.Priority;
import sluice.gateway.jobs.Submission;
import sluice.gateway.upstream.Outcome.Verdict;
import sluice.gateway.upstream.StandInDaemon.Manner;

/** The routes on which the caller gets the upstream's answer, and the one on which it never does. */
class ForwardingTest extends WithRouter {
    private static final SubmitProofRequest LARGE_POST = POST.toBuilder()
            .addVanillaProofs(ByteString.copyFrom(new byte[2 << 20]))
            .build();

    @ParameterizedTest
    @ValueSource(strings = {"upstream", "mirror"})
    void theUpstreamsAnswerPassesAsItIsWithNoKeyActorOrFolder(String route) throws Exception {
        rig.keys = folder;
        rig.folder = folder.resolve("gone");
        rig.obstacle = Optional.of("nothing runs");
        rig.start(route).stopActors();

        assertThat(rig.prove(POST))
                .isEqualTo(AwaitProofResponse.newBuilder()
                        .setJobId(POST.getRequestId())
                        .setStatus(AwaitProofResponse.Status.COMPLETED)
                        .setProof(PROOF)
                        .setTotalMs(77)
                        .build());
        rig.daemon.behave(Manner.LIES);
        assertThat(rig.prove(POST).getProof()).isEqualTo(LIE);
        rig.daemon.behave(Manner.FAILS);
        assertThat(rig.prove(POST).getErrorMessage()).isEqualTo(StandInDaemon.ERROR);
        rig.daemon.behave(Manner.REFUSES);
        assertThatThrownBy(() -> rig.prove(POST)).hasMessage("INTERNAL: " + StandInDaemon.ERROR);
        rig.daemon.behave(Manner.HANGS);
        assertThatThrownBy(
                        () -> rig.engine().withDeadlineAfter(500, MILLISECONDS).prove(RouterRig.wrap(POST)))
                .hasMessageStartingWith("DEADLINE_EXCEEDED");
        eventually(() -> rig.posts().upstream().failed() == 3);
        rig.daemon.behave(Manner.DOWN);
        eventually(() -> rig.router.comparison().fault().contains("Connection refused"));
        assertThatThrownBy(() -> rig.prove(POST))
                .hasMessageStartingWith("UNAVAILABLE: the upstream at " + rig.upstream + " does not answer");
        rig.daemon.behave(Manner.PROVES);
        eventually(() -> rig.router.comparison().fault().isEmpty());
        assertThat(rig.prove(POST).getProof()).isEqualTo(PROOF);

        eventually(() -> rig.posts().upstream().proved() == 3 && !rig.router.busyWith(_ -> true));
        assertThat(rig.posts().upstream().failed()).isEqualTo(4);
        assertThat(rig.posts().upstream().verified()).isZero();
    }

    @Test
    void theLocalRouteNeverAsksAndAChangeTakesEffectAtOnce() throws Exception {
        rig.start("local");
        for (Manner fault : List.of(Manner.FAILS, Manner.HANGS, Manner.LIES, Manner.DOWN)) {
            rig.daemon.behave(fault);
            assertThat(rig.engine().submitProof(POST).getJobId())
                    .isEqualTo(rig.gateway.jobs().getFirst().info().id());
        }
        assertThat(rig.daemon.taken).isEmpty();

        rig.daemon.behave(Manner.PROVES);
        eventually(() -> rig.router.comparison().fault().isEmpty());
        assertThat(rig.router.change("f01000:wpost=upstream")).isTrue();
        assertThat(rig.router.change("f01000:wpost=upstream")).isFalse();
        assertThat(rig.prove(POST).getProof()).isEqualTo(PROOF);
    }

    @Test
    void thePartitionsOfADeadlineGetIdsOfTheirOwnAndARetryKeepsItsId() throws IOException {
        rig.start("upstream");
        Stream.of(POST, RouterRig.post("wpost-2k-v1_2-short"), POST).forEach(rig::prove);
        List<String> ids =
                rig.daemon.taken.stream().map(SubmitProofRequest::getRequestId).toList();
        assertThat(ids).allMatch(id -> id.startsWith(POST.getRequestId()));
        assertThat(ids.get(0)).isEqualTo(ids.get(2)).isNotEqualTo(ids.get(1));
        assertThat(rig.daemon.taken.getFirst())
                .isEqualTo(POST.toBuilder()
                        .setRequestId(ids.getFirst())
                        .clearVanillaProofs()
                        .build());
    }

    @Test
    void aMirrorVerifiesTheUpstreamAndItsOwnFailureIsNoFailedPost() throws Exception {
        rig.start("mirror");
        rig.daemon.behave(Manner.LIES);
        assertThat(rig.prove(POST).getProof()).isEqualTo(LIE);
        eventually(() -> rig.posts().upstream().invalid() == 1);
        rig.gateway.jobs().forEach(job -> assertThat(job.info().spare()).isTrue());

        // Sluice's copies of this fail at their check, and only real failures are answered later and later.
        rig.daemon.behave(Manner.PROVES);
        SubmitProofRequest unsound = POST.toBuilder()
                .setRandomness(ByteString.copyFrom(new byte[32]))
                .build();
        for (int tries = 1; tries <= 3; tries++) {
            int expected = tries;
            assertThat(rig.prove(unsound).getProof()).isEqualTo(PROOF);
            eventually(() -> rig.posts().disagreements() >= expected
                    && rig.posts().sluice().failed() >= expected
                    && rig.posts().upstream().invalid() == expected + 1);
        }
        assertThat(rig.gateway.service().metrics().failed(ProofKind.WINDOW_POST))
                .isZero();
        assertThat(rig.router.comparison().disagreements())
                .anyMatch(one -> one.sluice().verdict() == Verdict.FAILED
                        && one.upstream().reason().contains("unsound")
                        && one.miner().equals("f01000"));
    }

    @Test
    void aMirrorThatIsStuckDelaysNoAnswerAndCountsWhatItDrops() throws Exception {
        rig.start("mirror").stopActors();
        for (int i = 0; i < 10; i++) {
            assertThat(rig.prove(POST).getProof()).isEqualTo(PROOF);
        }
        assertThat(rig.posts().requests()).isEqualTo(10);
        assertThat(rig.posts().dropped()).isEqualTo(10 - Mirror.MOST_IN_MEMORY);
    }

    @Test
    void aCopyYieldsToRealWorkOfItsClassAndIsDroppedForThatOfALowerOne() throws Exception {
        ProvingService service = rig.start("mirror").gateway.service();
        rig.prove(POST);
        eventually(() -> service.unfinishedJobs().size() == 1);
        var lowest = new Submission("real", IdleGateway.fixture("wpost-2k", 1), Priority.LOW, true).forMarket(true);
        assertThat(service.submit(lowest).queuePosition()).isZero();

        rig.prove(EngineClient.message(IdleGateway.fixture("winning-2k", 1)));
        eventually(() -> rig.router.comparison().kinds().getLast().dropped() == 1);
        assertThat(service.unfinishedJobs()).hasSize(2);
    }

    @Test
    void aRequestKeepsItsRoomUntilItIsTakenOrGivenUp() throws Exception {
        rig.toTake = Duration.ofSeconds(1);
        rig.start("upstream").daemon.behave(Manner.DEAF);
        Future<ProveResponse> unread = rig.proveLater(LARGE_POST);
        eventually(() -> unread.isDone() || rig.router.busyWith(ProofKind.WINDOW_POST::equals));
        double held = rig.intakeBytes("post");
        assertThat(unread.isDone() || held > 1 << 20).isTrue();
        assertThatThrownBy(unread::get).hasMessageContaining("UNAVAILABLE").hasMessageContaining("did not take");
        eventually(() -> rig.intakeBytes("post") == 0);
    }

    @Test
    void callsThatHangHoldNoRoomAndEndWithTheirCallers() throws Exception {
        rig.start("upstream").daemon.behave(Manner.HANGS);
        List<Future<ProveResponse>> calls =
                Stream.generate(() -> rig.proveLater(LARGE_POST)).limit(5).toList();
        eventually(() -> rig.daemon.taken.size() == 5 && rig.intakeBytes("post") == 0);
        assertThat(rig.router.busyWith(ProofKind.WINDOW_POST::equals)).isTrue();
        assertThat(rig.router.busyWith(ProofKind.POREP::equals)).isFalse();
        calls.forEach(call -> call.cancel(true));
        eventually(() -> rig.daemon.cancelled.get() == 5 && !rig.router.busyWith(_ -> true));
        assertThat(rig.posts().upstream().failed()).isZero();
    }

    @Test
    void aSubmittedRequestIsAwaitedAndCancelledByAnIdOfTheGateways() throws Exception {
        rig.start("upstream").daemon.behave(Manner.HANGS);
        String kept = rig.engine().submitProof(POST).getJobId();
        String dropped = rig.engine().submitProof(POST).getJobId();
        assertThat(await(kept, 1).getStatus()).isEqualTo(AwaitProofResponse.Status.TIMEOUT);

        eventually(() -> rig.daemon.taken.size() == 2);
        var cancel = CancelProofRequest.newBuilder().setJobId(dropped).build();
        assertThat(rig.engine().cancelProof(cancel).getWasRunning()).isTrue();
        eventually(() -> rig.daemon.cancelled.get() == 1);
        rig.router.change("local");
        rig.daemon.released.complete(null);
        assertThat(await(kept, 0).getProof()).isEqualTo(PROOF);
        assertThat(await(kept, 0).getJobId()).isEqualTo(kept);
        assertThat(await(dropped, 0).getStatus()).isEqualTo(AwaitProofResponse.Status.CANCELLED);
    }

    @Test
    void twoGatewaysThatAreEachOthersUpstreamRefuseTheCall() throws Exception {
        try (var second = new RouterRig(folder)) {
            second.listen = new Endpoint.Unix(folder.resolve("second.sock"));
            rig.upstream = second.listen;
            second.upstream = rig.start("upstream").endpoint();
            second.start("upstream");
            eventually(() -> rig.router.comparison().fault().isEmpty());
            assertThatThrownBy(() -> rig.prove(POST))
                    .hasMessageStartingWith("FAILED_PRECONDITION: this gateway is its own upstream");
            assertThat(second.posts().requests()).isOne();
        }
    }

    @Tag("slow")
    @Test
    void aGatewayFindsOutThatItIsItsOwnUpstream() throws Exception {
        rig.listen = new Endpoint.Unix(folder.resolve("own.sock"));
        rig.upstream = rig.listen;
        rig.start("mirror");
        eventually(() -> rig.router.comparison().fault().contains("its own upstream"));
    }

    private AwaitProofResponse await(String id, long millis) {
        return rig.engine()
                .awaitProof(AwaitProofRequest.newBuilder()
                        .setJobId(id)
                        .setTimeoutMs(millis)
                        .build());
    }
}
