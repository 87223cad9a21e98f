package sluice.gateway.cuzk;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import cuzk.v1.GetStatusRequest;
import cuzk.v1.ProofKind;
import cuzk.v1.SubmitProofRequest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import sluice.filecoin.CircuitId;
import sluice.filecoin.RegisteredProof;
import sluice.filecoin.fixture.Fixtures;
import sluice.gateway.GatewaySettings;
import sluice.gateway.IdleGateway;

/**
 * 200 real 32 GiB PoRep requests at once on one connection, against a gateway in a JVM that exits if it needs more than
 * a small fraction of their size. It needs 15 GB of disk.
 */
@Tag("slow")
@Timeout(1800)
class FloodTest {
    private static final int REQUESTS = 200;

    @TempDir
    Path folder;

    @Test
    void sealingStaysWithinAFixedBoundAndPostGetsPast() throws Exception {
        SubmitProofRequest sector = Calls.fixture("", "porep-32g");
        SubmitProofRequest winning = Calls.fixture("", "winning-32g");
        SubmitProofRequest window = fullSizeWindowPost();
        Process gateway = startGateway();
        Endpoint endpoint = Endpoint.parse(gateway.inputReader().readLine());
        try (var client = new FrameClient((Endpoint.Tcp) endpoint);
                var observer = EngineClient.plain(endpoint)) {
            long start = System.nanoTime();
            List<CompletableFuture<String>> sealing = IntStream.range(0, REQUESTS)
                    .mapToObj(number -> client.submit("porep-1000-" + number, sector))
                    .toList();
            // A lane serves the calls that are furthest along, so any of them may be among the last.
            var begun = new CountDownLatch(REQUESTS / 20);
            sealing.forEach(call -> {
                var _ = call.thenRun(begun::countDown);
            });
            begun.await();

            for (SubmitProofRequest post : List.of(winning, window)) {
                long sent = System.nanoTime();
                assertThat(client.submit("post", post).join()).isEqualTo("OK");
                long behind = sealing.stream().filter(call -> !call.isDone()).count();
                report(post.getProofKind() + " past " + behind + " requests", post, sent);
                assertThat(behind).isGreaterThan(REQUESTS / 2);
            }

            assertThat(sealing.stream().map(CompletableFuture::join)).containsOnly("OK");
            report(REQUESTS + " PoRep requests", sector, start);
            var queue = Calls.engine(observer)
                    .getStatus(GetStatusRequest.getDefaultInstance())
                    .getQueues(0);
            assertThat(queue.getPending()).isEqualTo(REQUESTS);
            Files.readAllLines(Path.of("/proc/" + gateway.pid() + "/status")).stream()
                    .filter(line -> line.startsWith("VmHWM"))
                    .forEach(System.out::println);
        } finally {
            gateway.destroyForcibly().waitFor();
        }
    }

    @Test
    void theLargestRequestsInBothLanesAtOnceFitTheHeap() throws Exception {
        SubmitProofRequest sealing = Calls.zeros(ProofKind.POREP_SEAL_COMMIT, 255 << 20);
        SubmitProofRequest partition = fullSizeWindowPost();
        SubmitProofRequest two = partition.toBuilder()
                .addAllVanillaProofs(partition.getVanillaProofsList())
                .build();
        Process gateway = startGateway();
        try (var client = new FrameClient(
                (Endpoint.Tcp) Endpoint.parse(gateway.inputReader().readLine()))) {
            List<CompletableFuture<String>> calls = IntStream.range(0, 8)
                    .mapToObj(number -> client.submit("call-" + number, number % 2 == 0 ? sealing : two))
                    .toList();

            assertThat(calls.stream().map(CompletableFuture::join)).containsOnly("OK");
            assertThat(client.submit("four", two.toBuilder().mergeFrom(two).build())
                            .join())
                    .startsWith("RESOURCE_EXHAUSTED: a WindowPoSt request");
        } finally {
            gateway.destroyForcibly().waitFor();
        }
    }

    private static void report(String what, SubmitProofRequest request, long start) {
        System.out.printf(
                "%s, %d bytes: accepted in %d ms%n",
                what, request.getSerializedSize(), (System.nanoTime() - start) / 1_000_000);
    }

    /** One sector over and over: it is received and spooled like a real partition, and fails its check afterwards. */
    private static SubmitProofRequest fullSizeWindowPost() {
        CircuitId circuit = CircuitId.parse("wpost-32g");
        SubmitProofRequest one = EngineClient.message(Fixtures.create(RegisteredProof.usual(circuit), 1, 1));
        List<ByteString> others = Collections.nCopies(circuit.sectors() - 1, one.getVanillaProofs(0));
        return one.toBuilder().addAllVanillaProofs(others).build();
    }

    private Process startGateway() throws IOException {
        return new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx1g",
                        "-XX:+UseG1GC",
                        "-XX:MaxDirectMemorySize=512m",
                        "-XX:+ExitOnOutOfMemoryError",
                        "--enable-native-access=ALL-UNNAMED",
                        "--sun-misc-unsafe-memory-access=allow",
                        "-Dsluice.root=" + System.getProperty("sluice.root"),
                        "-cp",
                        System.getProperty("java.class.path"),
                        Gateway.class.getName(),
                        folder.toString())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
    }

    /** A gateway with the default limits and no provers. It prints its address, and lives until its input ends. */
    public static final class Gateway {
        private Gateway() {}

        public static void main(String[] arguments) throws IOException {
            var jobs = new GatewaySettings(
                    Optional.of(Path.of(arguments[0])),
                    256L << 30,
                    2L << 30,
                    Duration.ofHours(24),
                    Duration.ofMinutes(10),
                    2);
            var service = IdleGateway.open(jobs).service();
            System.out.println(GrpcServer.start(ListenerSettings.plain(Calls.ANY_PORT), service)
                    .endpoint());
            System.in.readAllBytes();
        }
    }
}
