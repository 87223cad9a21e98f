package sluice.gateway.canary;

import static org.assertj.core.api.Assertions.assertThat;
import static sluice.gateway.IdleGateway.eventually;
import static sluice.gateway.IdleGateway.fixture;

import cuzk.v1.AwaitProofResponse;
import cuzk.v1.GetStatusRequest;
import cuzk.v1.ProveRequest;
import cuzk.v1.ProveResponse;
import cuzk.v1.ProvingEngineGrpc;
import cuzk.v1.SubmitProofRequest;
import io.grpc.Metadata;
import io.grpc.stub.MetadataUtils;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import sluice.actors.model.AttemptId;
import sluice.actors.model.Credits;
import sluice.actors.model.Held;
import sluice.actors.model.Mode;
import sluice.actors.model.Offer;
import sluice.actors.model.Resident;
import sluice.actors.model.Stage;
import sluice.actors.model.WorkClass;
import sluice.actors.protocol.Status.GpuStatus;
import sluice.filecoin.CircuitId;
import sluice.gateway.GatewaySettings;
import sluice.gateway.IdleGateway;
import sluice.gateway.ProvingService;
import sluice.gateway.canary.Flight.Ending;
import sluice.gateway.canary.Flight.Verdict;
import sluice.gateway.cuzk.Endpoint;
import sluice.gateway.cuzk.EngineClient;
import sluice.gateway.cuzk.Forwarding;
import sluice.gateway.cuzk.GrpcServer;
import sluice.gateway.cuzk.ListenerSettings;
import sluice.gateway.cuzk.ProverPool;
import sluice.gateway.jobs.JobInfo;
import sluice.gateway.jobs.JobView;
import sluice.gateway.jobs.Submission;
import sluice.groth16.prover.Backend;

/** Canaries through a real port, at a gateway without provers, where they wait until something ends them. */
@Timeout(120)
class FlightTest {
    private static final Duration LONG = Duration.ofMinutes(2);

    /** It says that every call has been proved, and proves none. */
    private static final Forwarding UPSTREAM = new Forwarding() {
        @Override
        public Optional<CompletableFuture<AwaitProofResponse>> prove(SubmitProofRequest message, Submission asked) {
            return Optional.of(CompletableFuture.completedFuture(AwaitProofResponse.newBuilder()
                    .setStatus(AwaitProofResponse.Status.COMPLETED)
                    .build()));
        }
    };

    @TempDir
    Path folder;

    private IdleGateway gateway;
    private ProvingService service;
    private GrpcServer server;
    private volatile List<GpuStatus> devices = List.of();
    private volatile boolean upstreamHasPost;

    @BeforeEach
    void open() throws IOException {
        gateway = IdleGateway.open(GatewaySettings.temporary());
        service = gateway.service();
        var settings = ListenerSettings.plain(new Endpoint.Unix(folder.resolve("port")));
        server = GrpcServer.start(settings, settings.newIntake(service), service, ProverPool.NONE, UPSTREAM, List.of());
    }

    @AfterEach
    void close() {
        server.close();
        gateway.close();
    }

    private Ending fly(EngineClient client, Duration limit) throws InterruptedException {
        try (client) {
            return new Flight(CircuitId.parse("wpost-2k"), service, () -> devices, () -> upstreamHasPost)
                    .run(client, limit);
        }
    }

    private Future<Ending> takeOff() throws InterruptedException {
        var flight = new FutureTask<>(() -> fly(server.connectCanary(), LONG));
        Thread.ofPlatform().daemon().start(flight);
        eventually(() -> canary().isPresent());
        return flight;
    }

    private Optional<JobInfo> canary() {
        return service.unfinishedJobs().stream()
                .map(JobView::info)
                .filter(JobInfo::canary)
                .findAny();
    }

    private void device(Mode mode, List<Resident> loaded, String... jobs) {
        Offer offer = Offer.serving(Credits.NONE, Map.of(), Map.of(), Set.of(), Set.of(), Map.of());
        List<Held> held = List.of(jobs).stream()
                .map(job -> new Held(new AttemptId(job, 0, 0), "wpost-2k", WorkClass.WINDOW, Stage.PROVING, false))
                .toList();
        var memory = new Backend.DeviceMemory(0, 0, 0, 0);
        devices = List.of(new GpuStatus(
                "gpu0", "", "", offer.in(mode, ""), Credits.NONE, 0, held, loaded, memory, 0, 0, 0, 0, List.of()));
    }

    @Test
    void itPassesTheUpstreamByIsCountedNowhereAndMakesWayForARealPost() throws Exception {
        Future<Ending> flight = takeOff();
        try (EngineClient curio = EngineClient.plain(server.endpoint())) {
            assertThat(curio.call(engine -> engine.getStatus(GetStatusRequest.getDefaultInstance()))
                            .getQueuesList())
                    .isEmpty();
        }
        assertThat(service.metrics().scrape()).contains("cuzk_queue_depth 0");

        service.submit(Submission.of("real", fixture("winning-2k", 1)));

        assertThat(flight.get()).isEqualTo(new Ending(Verdict.GAVE_WAY, "it made way for a real PoSt", 0));
        assertThat(fly(server.connectCanary(), LONG).verdict()).isEqualTo(Verdict.GAVE_WAY);
        assertThat(gateway.jobs()).extracting(job -> job.info().requestId()).containsExactly("real");
        assertThat(service.metrics().scrape()).contains("sluice_jobs_cancelled_total 0");
    }

    @Test
    void noOtherCallerCanSendOne() throws Exception {
        var guess = new Metadata();
        guess.put(Metadata.Key.of("sluice-canary", Metadata.ASCII_STRING_MARSHALLER), "true");
        SubmitProofRequest request = EngineClient.message(fixture("wpost-2k", 1)).toBuilder()
                .setRequestId(JobInfo.CANARY_PREFIX + "1")
                .build();
        try (EngineClient client = EngineClient.plain(server.endpoint())) {
            var engine = ProvingEngineGrpc.newBlockingStub(client.channel())
                    .withInterceptors(MetadataUtils.newAttachHeadersInterceptor(guess));
            ProveResponse forwarded =
                    engine.prove(ProveRequest.newBuilder().setSubmit(request).build());
            assertThat(forwarded.getResult().getStatus()).isEqualTo(AwaitProofResponse.Status.COMPLETED);

            JobInfo job = service.job(engine.submitProof(request).getJobId())
                    .orElseThrow()
                    .info();
            assertThat(job.spare() || job.canary()).isFalse();
        }
    }

    @Test
    void anAnswerThatIsNotItsOwnJobsIsAFailure() throws Exception {
        assertThat(fly(EngineClient.plain(server.endpoint()), LONG))
                .isEqualTo(new Ending(Verdict.FAILED, "something other than this gateway answers at its address", 0));
    }

    @Test
    void oneThatNeverEndsFailsAndLeavesNoJob() throws Exception {
        Ending ending = fly(server.connectCanary(), Duration.ofSeconds(1));

        assertThat(ending.verdict()).isEqualTo(Verdict.FAILED);
        assertThat(ending.reason()).startsWith("it had no proof after 1 s");
        assertThat(ending.costMillis()).isZero();
        eventually(() -> service.unfinishedJobs().isEmpty());
    }

    @Test
    void aSocketThatHasBeenDeletedIsAFailure() throws Exception {
        Files.delete(folder.resolve("port"));

        assertThat(fly(server.connectCanary(), LONG).reason()).startsWith("the gateway's own port cannot be reached");
    }

    @Test
    void itLeavesADeviceThatIsDrainedAndPaysForWhatItEvicted() throws Exception {
        device(Mode.SERVING, List.of(new Resident("porep-32g", WorkClass.SEALING, 0, 0, 14_000, false)));
        Future<Ending> flight = takeOff();
        device(Mode.DRAINING, List.of(), canary().orElseThrow().id());

        assertThat(flight.get())
                .isEqualTo(new Ending(Verdict.GAVE_WAY, "it left gpu0, which is going out of service", 14_000));
        eventually(() -> service.unfinishedJobs().isEmpty());
    }

    @Test
    void itMakesWayForPostsThatAreNotThisGatewaysJobs() throws Exception {
        Future<Ending> flight = takeOff();
        device(Mode.SERVING, List.of(), canary().orElseThrow().id(), "elsewhere");
        assertThat(flight.get().reason()).isEqualTo("it made way for another gateway's PoSt");

        upstreamHasPost = true;
        assertThat(fly(server.connectCanary(), LONG).reason()).isEqualTo("it made way for a PoSt at the upstream");
    }
}
