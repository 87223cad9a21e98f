package sluice.app.node;

import static org.assertj.core.api.Assertions.assertThat;
import static sluice.app.client.Proofs.assertProves;

import cuzk.v1.ProveResponse;
import cuzk.v1.ProvingEngineGrpc;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import sluice.app.Cli;
import sluice.app.client.RequestFlags;
import sluice.filecoin.request.ProofRequest;
import sluice.gateway.cuzk.EngineClient;

/** A Sluice in front of another, as processes that can be held in mid-proof, frozen and stopped. */
@Tag("slow")
@Timeout(600)
class UpstreamProcessTest {
    @TempDir
    Path folder;

    private static Future<ProveResponse> send(EngineClient curio, ProofRequest request) {
        return ProvingEngineGrpc.newFutureStub(curio.channel()).prove(RequestFlags.prove("call", request));
    }

    @Test
    void whicheverIsNotLateWinsAndAStopFinishesForwardedCalls() throws Exception {
        try (var back = new NodeProcess(folder.resolve("back"), List.of());
                var front = new NodeProcess(
                        folder.resolve("front"),
                        List.of(),
                        "--upstream=" + back.address,
                        "--route=fallback",
                        "--set=upstream.late.wpost=10s",
                        "--set=jobs.drain-timeout=1d");
                EngineClient curio = front.connect()) {
            back.start();
            front.start();
            back.awaitReady();
            front.awaitReady();

            ProofRequest late = RequestFlags.window(1, 1);
            Trigger.HOLD_PROOF.set(front.folder);
            assertProves(send(curio, late).get().getResult(), late);
            front.awaitLog("The upstream is asked for .* no proof after 10 s", 1);
            front.awaitLog("CANCELLED after", 1);

            ProofRequest bothLate = RequestFlags.window(2, 1);
            back.signal("STOP");
            Future<ProveResponse> raced = send(curio, bothLate);
            front.awaitLog("The upstream is asked for", 2);
            front.release();
            assertProves(raced.get().getResult(), bothLate);
            front.awaitLog("does not answer: it was silent", 1);
            back.signal("CONT");
            front.awaitLog("the upstream at \\S+ answers", 2);

            ProofRequest forwarded = RequestFlags.window(3, 1);
            Cli.run("route", "upstream", "--addr", front.address).succeeds();
            Trigger.HOLD_PROOF.set(back.folder);
            Future<ProveResponse> call = send(curio, forwarded);
            front.await(
                    "the call to be forwarded",
                    () -> Cli.run("compare", "--json", "--addr", front.address)
                                    .json()
                                    .at("/gateways/0/comparison/kinds/2/requests")
                                    .asInt()
                            == 3);
            front.signal("TERM");
            front.awaitLog("asked to stop", 1);
            back.await("the proof to start", () -> Trigger.HOLDING.isSet(back.folder));
            back.release();
            assertProves(call.get().getResult(), forwarded);
            front.awaitLog("stopping, with 0 jobs left", 1);
            assertThat(front.stop()).isZero();
        }
    }
}
