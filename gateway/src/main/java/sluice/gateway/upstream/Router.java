package sluice.gateway.upstream;

import cuzk.v1.AwaitProofResponse;
import cuzk.v1.SubmitProofRequest;
import io.grpc.Context;
import io.grpc.ServerInterceptor;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sluice.filecoin.CircuitId;
import sluice.filecoin.ProofKind;
import sluice.gateway.ProvingService;
import sluice.gateway.Ticket;
import sluice.gateway.cuzk.Forwarding;
import sluice.gateway.jobs.Readiness;
import sluice.gateway.jobs.Submission;
import sluice.groth16.SluiceException;

/**
 * Sends each request of the gRPC port along its {@link Route}. Nothing on the way to the upstream or back waits for an
 * actor, a prover, a key or the store. Any thread may call it.
 */
public final class Router implements Forwarding, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Router.class);
    private static final CompletableFuture<Outcome> NOT_ASKED = CompletableFuture.completedFuture(Outcome.NONE);

    private final String address;
    private final Hops hops = new Hops();
    private final Submitted submitted = new Submitted();
    private final Map<Context, ProofKind> open = new ConcurrentHashMap<>();
    private final Upstream upstream;
    private final Scoreboard scores;
    private final Mirror mirror;
    private final Fallback fallback;
    private volatile Routes routes;

    /** @param folder where requests on the fallback route wait */
    public Router(UpstreamSettings settings, ProvingService service, Path folder) {
        this(settings, service, folder, submission -> obstacle(service, submission), Timeouts.USUAL);
    }

    /** @param obstacle tells at once why Sluice could not prove a request, if it could not */
    Router(
            UpstreamSettings settings,
            ProvingService service,
            Path folder,
            Function<Submission, Optional<String>> obstacle,
            Timeouts timeouts) {
        MeterRegistry meters = service.metrics().registry();
        address = settings.endpoint().toString();
        routes = settings.routes();
        upstream = new Upstream(settings.endpoint(), hops, timeouts);
        scores = new Scoreboard(meters);
        mirror = new Mirror(service, obstacle, scores);
        fallback = new Fallback(service, obstacle, upstream, scores, settings, timeouts, folder);
        Gauge.builder("sluice.upstream.up", () -> upstream.fault().isEmpty() ? 1 : 0)
                .description("Whether the upstream answers")
                .register(meters);
        Gauge.builder("sluice.upstream.in.use", () -> routes.uses(route -> route != Route.LOCAL) ? 1 : 0)
                .description("Whether any request may go to the upstream")
                .register(meters);
        LOG.info("in front of {}, with the routes {}", address, routes);
    }

    /**
     * Changes routes for the requests to come, as {@link Routes#with} reads the text.
     *
     * @return whether any is now different
     */
    public synchronized boolean change(String changes) {
        Routes before = routes;
        routes = before.with(changes);
        LOG.info("the routes are now {}", routes);
        return !routes.equals(before);
    }

    public Routes routes() {
        return routes;
    }

    public Comparison comparison() {
        return scores.read(address, upstream.fault().orElse(""), routes);
    }

    /** Whether some request could be answered by no one else than Sluice's own provers. */
    public boolean needsProvers() {
        return routes.uses(Route.LOCAL::equals);
    }

    /** Whether a call of these kinds is unanswered that the upstream has, or may yet be given. */
    public boolean busyWith(Predicate<ProofKind> kinds) {
        return open.values().stream().anyMatch(kinds);
    }

    @Override
    public Optional<CompletableFuture<AwaitProofResponse>> prove(SubmitProofRequest message, Submission submission) {
        return away(submission).map(route -> start(Call.of(submission, route, Context.current()), message, submission));
    }

    @Override
    public Optional<String> submit(SubmitProofRequest message, Submission submission) {
        return away(submission)
                .map(route ->
                        submitted.add(context -> start(Call.of(submission, route, context), message, submission)));
    }

    @Override
    public void provedHere(Submission submission, Ticket ticket) {
        Call call = Call.of(submission, Route.LOCAL, Context.ROOT);
        scores.routed(call);
        scores.follow(call, ticket.result().thenApply(Outcome::of), NOT_ASKED);
    }

    @Override
    public Optional<CompletableFuture<AwaitProofResponse>> result(String jobId) {
        return submitted.result(jobId);
    }

    @Override
    public Optional<Boolean> cancel(String jobId) {
        return submitted.cancel(jobId);
    }

    @Override
    public List<ServerInterceptor> interceptors() {
        return List.of(hops);
    }

    /** Calls that the upstream still has fail. */
    @Override
    public void close() {
        upstream.close();
        submitted.close();
    }

    private Optional<Route> away(Submission submission) {
        return Optional.of(routes.of(
                        submission.request().kind(), submission.request().minerId()))
                .filter(route -> route != Route.LOCAL);
    }

    private CompletableFuture<AwaitProofResponse> start(Call call, SubmitProofRequest message, Submission submission) {
        scores.routed(call);
        open.put(call.context(), call.kind());
        call.whenEnded(() -> open.remove(call.context()));
        if (call.route() == Route.FALLBACK) {
            return fallback.prove(call, message, submission);
        }
        Forwarded forwarded = Forwarded.to(upstream, call, message);
        if (call.route() == Route.MIRROR) {
            mirror.follow(call, submission, forwarded);
        } else {
            scores.follow(call, NOT_ASKED, forwarded.outcome());
        }
        return forwarded.answer().copy();
    }

    private static Optional<String> obstacle(ProvingService service, Submission submission) {
        CircuitId circuit;
        try {
            circuit = submission.request().circuit();
        } catch (SluiceException e) {
            return Optional.of(String.valueOf(e.getMessage()));
        }
        Optional<List<Readiness>> known = service.readiness();
        if (known.isEmpty()) {
            return Optional.of("the gateway is starting, or its actor is not running");
        }
        return Readiness.find(known.get(), circuit.toString())
                .map(Readiness::obstacle)
                .orElse(Optional.of("this gateway has no parameters for " + circuit + ", or they are not needed"));
    }
}
