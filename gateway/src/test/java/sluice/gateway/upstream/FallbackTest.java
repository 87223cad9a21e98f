package sluice.gateway.upstream;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static sluice.gateway.IdleGateway.eventually;
import static sluice.gateway.upstream.RouterRig.POST;
import static sluice.gateway.upstream.RouterRig.PROOF;

import com.google.protobuf.ByteString;
import cuzk.v1.AwaitProofResponse;
import cuzk.v1.CancelProofRequest;
import cuzk.v1.ProofKind;
import cuzk.v1.ProveResponse;
import cuzk.v1.SubmitProofRequest;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import sluice.gateway.jobs.JobResult;
import sluice.gateway.upstream.StandInDaemon.Manner;

/** Sluice has no prover here: a job waits for one, or fails for want of a key. */
class FallbackTest extends WithRouter {
    @Test
    void whenSluiceCannotProveOnlyAVerifiedProofPasses() throws Exception {
        rig.obstacle = Optional.of("no card");
        rig.start("fallback").stopActors();
        assertThat(rig.prove(POST).getProof()).isEqualTo(PROOF);
        assertFails(Manner.LIES, "no card; the upstream gave no proof either: its proof does not verify");
        assertFails(Manner.FAILS, "no card; the upstream gave no proof either: " + StandInDaemon.ERROR);
        assertFails(Manner.REFUSES, "INTERNAL: " + StandInDaemon.ERROR);

        Comparison.Tally upstream = rig.posts().upstream();
        assertThat(new long[] {upstream.verified(), upstream.invalid(), upstream.failed()})
                .containsExactly(1, 1, 2);
        assertThat(rig.posts().fellBack()).isEqualTo(4);
        assertThat(rig.posts().disagreements()).isOne();
    }

    @Test
    void whenSluiceFailsTheUpstreamIsAskedWithTheRequestAsItCame() throws Exception {
        rig.keys = folder;
        rig.start("fallback");
        SubmitProofRequest request = POST.toBuilder().setSectorSize(2048).build();
        // A second failure of one partition is answered minutes late, and the upstream must not wait for that.
        assertThat(rig.prove(request).getProof()).isEqualTo(PROOF);
        assertThat(rig.prove(request).getProof()).isEqualTo(PROOF);
        assertThat(rig.daemon.taken).hasSize(2).allMatch(taken -> taken.getSectorSize() == 2048);
        eventually(() -> rig.posts().disagreements() == 2);
        assertThat(rig.posts().sluice().failed()).isEqualTo(2);
        assertThat(rig.posts().upstream().verified()).isZero();
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void anUpstreamThatIsDownLeavesSluiceItsChanceAndBothReasonsAreGiven() throws Exception {
        rig.keys = folder;
        rig.obstacle = Optional.of("no card");
        rig.start("fallback").daemon.behave(Manner.DOWN);
        eventually(() -> !rig.router.comparison().fault().isEmpty());
        assertFails(Manner.DOWN, "; the upstream gave no proof either: UNAVAILABLE");
        assertThat(rig.gateway.jobs()).hasSize(1);
    }

    @Test
    void aGatewayWhoseActorIsStuckIsLateOnceAndThenNotWaitedFor() throws Exception {
        rig.late = Duration.ofMillis(200);
        rig.start("fallback").stopActors();
        assertThat(rig.prove(POST).getProof()).isEqualTo(PROOF);
        assertFails(Manner.FAILS, "an earlier request has still not become a job");
    }

    @Test
    void aRequestThatCannotBeKeptGoesStraightToTheUpstream() throws IOException {
        rig.folder = folder.resolve("gone");
        assertThat(rig.start("fallback").prove(POST).getProof()).isEqualTo(PROOF);
        assertThat(rig.gateway.jobs()).isEmpty();
    }

    @Test
    void whenSluiceIsLateOnlyAVerifiedProofEndsItsJob() throws Exception {
        rig.late = Duration.ofSeconds(1);
        rig.start("fallback").daemon.behave(Manner.LIES);
        Future<ProveResponse> cheated = rig.proveLater(POST);
        eventually(() -> rig.posts().upstream().invalid() == 1);
        assertThat(!cheated.isDone() || cheated.get().getResult().getProof().isEmpty())
                .isTrue();
        cheated.cancel(true);

        rig.daemon.behave(Manner.PROVES);
        assertThat(rig.prove(POST).getProof()).isEqualTo(PROOF);
        assertThat(rig.posts().upstream().verified()).isOne();
        eventually(() -> rig.gateway.service().unfinishedJobs().isEmpty());
    }

    @Test
    void anUnsoundRequestFailsWithoutTheUpstream() throws IOException {
        AwaitProofResponse answer = rig.start("fallback")
                .prove(POST.toBuilder()
                        .setRandomness(ByteString.copyFrom(new byte[32]))
                        .build());
        assertThat(answer.getErrorMessage()).contains("the upstream was not asked");
        assertThat(rig.daemon.taken).isEmpty();
    }

    @Test
    void anUpstreamThatHangsIsCalledOffWithItsCaller() throws Exception {
        rig.obstacle = Optional.of("no card");
        rig.start("fallback").daemon.behave(Manner.HANGS);
        Future<ProveResponse> call = rig.proveLater(POST);
        eventually(() -> rig.daemon.taken.size() == 1);
        call.cancel(true);
        eventually(() -> rig.daemon.cancelled.get() == 1 && !rig.router.busyWith(_ -> true));
    }

    @Test
    void cancellingASubmittedRequestStopsItsJob() throws Exception {
        rig.start("fallback").daemon.behave(Manner.HANGS);
        String id = rig.engine().submitProof(POST).getJobId();
        var cancel = CancelProofRequest.newBuilder().setJobId(id).build();
        assertThat(rig.engine().cancelProof(cancel).getWasRunning()).isTrue();
        eventually(() -> rig.gateway.service().unfinishedJobs().isEmpty() && !rig.router.busyWith(_ -> true));
        assertThat(rig.gateway.jobs().getFirst().result().orElseThrow().outcome())
                .isEqualTo(JobResult.Outcome.CANCELLED);
    }

    @Tag("slow")
    @Test
    void aLatePoRepIsReadBackFromTheDiskAndItsProofVerified() throws IOException {
        rig.late = Duration.ofSeconds(3);
        rig.truth = RouterRig.proof("porep-2k-v1_1");
        byte[] c1 = Files.readAllBytes(RouterRig.VECTORS.resolve("requests/porep-2k-v1_1/c1.json"));
        AwaitProofResponse answer = rig.start("fallback")
                .prove(SubmitProofRequest.newBuilder()
                        .setProofKind(ProofKind.POREP_SEAL_COMMIT)
                        .setMinerId(1000)
                        .setSectorNumber(1)
                        .setVanillaProof(ByteString.copyFrom(c1))
                        .build());
        assertThat(answer.getProof()).as(answer.getErrorMessage()).isEqualTo(rig.truth);
        assertThat(rig.router.comparison().kinds().getFirst().upstream().verified())
                .isOne();
    }

    @Tag("slow")
    @Test
    void lateIsAtMostHalfOfTheCallersTime() throws Exception {
        rig.start("fallback").stopActors();
        ProveResponse answer = rig.engine().withDeadlineAfter(20, SECONDS).prove(RouterRig.wrap(POST));
        assertThat(answer.getResult().getProof()).isEqualTo(PROOF);
    }

    private void assertFails(Manner manner, String reason) throws Exception {
        rig.daemon.behave(manner);
        AwaitProofResponse answer = rig.prove(POST);
        assertThat(answer.getStatus()).isEqualTo(AwaitProofResponse.Status.FAILED);
        assertThat(answer.getProof()).isEqualTo(ByteString.EMPTY);
        assertThat(answer.getErrorMessage()).contains(reason);
    }
}
