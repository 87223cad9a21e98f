package sluice.gateway.upstream;

import static org.assertj.core.api.Assertions.assertThat;
import static sluice.gateway.IdleGateway.eventually;

import com.google.protobuf.ByteString;
import cuzk.v1.SubmitProofRequest;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import sluice.gateway.upstream.StandInDaemon.Manner;

@Tag("slow")
class HeapBoundTest {
    private static final int CALLS = 20;
    private static final int BYTES = 4 << 20;

    @ParameterizedTest
    @ValueSource(strings = {"upstream", "mirror", "fallback"})
    void requestsThatTheUpstreamNeverAnswersAreNotInTheHeap(String route, @TempDir Path folder) throws Exception {
        try (var rig = new RouterRig(folder)) {
            rig.late = Duration.ofSeconds(30);
            rig.start(route).daemon.behave(Manner.HANGS);
            // Of no type that Sluice knows, so that its job fails at once and the upstream is asked on every route.
            var porep = SubmitProofRequest.newBuilder()
                    .setProofKind(cuzk.v1.ProofKind.POREP_SEAL_COMMIT)
                    .setVanillaProof(ByteString.copyFrom(new byte[BYTES]))
                    .build();
            long before = liveBytes();
            for (int sent = 0; sent < CALLS; sent++) {
                var _ = rig.proveLater(porep);
            }
            eventually(() -> rig.daemon.taken.size() == CALLS && rig.intakeBytes("sealing") == 0);
            assertThat(liveBytes() - before).isLessThan((long) CALLS * BYTES / 2);
        }
    }

    private static long liveBytes() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }
}
