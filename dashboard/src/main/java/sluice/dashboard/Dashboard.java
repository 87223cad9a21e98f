package sluice.dashboard;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sluice.actors.AdminClient;
import sluice.telemetry.jobs.JobIndex;
import sluice.telemetry.model.ClusterModel;
import sluice.telemetry.model.JobSearch;
import sluice.telemetry.model.NotFoundException;
import sluice.telemetry.report.Host;
import sluice.telemetry.view.ApiJson;
import sluice.telemetry.view.ClusterMetrics;
import sluice.telemetry.view.CuzkStatus;
import sluice.telemetry.view.Trace;

/** A node's HTTP port: the page, the API, probes and metrics. Each request has a virtual thread. */
public final class Dashboard implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Dashboard.class);
    private static final String CONTROLS = "/api/controls/";
    private static final String JOB = "/api/jobs/";
    private static final List<String> PAGING = List.of("q", "sort", "offset", "limit");

    private record Route(List<String> parameters, Function<QueryString, Object> answer) {
        static Route plain(Supplier<Object> answer) {
            return new Route(List.of(), _ -> answer.get());
        }
    }

    private final Host host;
    private final Guard guard;
    private final JobSearch jobs;
    private final Controls controls;
    private final Map<String, Route> routes;
    private final HttpServer server;

    public Dashboard(HttpSettings settings, ClusterModel model, Host host, Optional<JobIndex> desk, AdminClient admin)
            throws IOException {
        this.host = host;
        this.guard = new Guard(settings);
        this.jobs = new JobSearch(model);
        this.controls = new Controls(model, jobs, admin);
        var cluster = new ClusterApi(model);
        var metrics = new ClusterMetrics(model, host);
        this.routes = Map.ofEntries(
                Map.entry("/api/summary", Route.plain(cluster::summary)),
                Map.entry("/api/flow", Route.plain(model::flow)),
                Map.entry("/api/history", Route.plain(model.history()::view)),
                Map.entry("/api/nodes", new Route(PAGING, cluster::nodes)),
                Map.entry("/api/actors", new Route(PAGING, cluster::actors)),
                Map.entry("/api/actor", new Route(List.of("node", "path"), cluster::actor)),
                Map.entry(
                        "/api/devices",
                        new Route(List.of("q", "sort", "offset", "limit", "seconds"), cluster::devices)),
                Map.entry(
                        "/api/jobs",
                        new Route(List.of("q", "miner", "kind", "state", "before", "limit"), cluster::jobs)),
                Map.entry("/api/trace", Route.plain(() -> Trace.of(model, jobs))),
                Map.entry("/status", Route.plain(() -> CuzkStatus.of(model, desk))),
                Map.entry(
                        "/metrics",
                        Route.plain(() ->
                                Reply.text(200, desk.map(JobIndex::metrics).orElse("") + metrics.scrape()))));
        this.server = HttpServer.create(settings.address(), 0, "/", this::handle);
        server.setExecutor(Thread::startVirtualThread);
        server.start();
    }

    /** With the port that it was given. */
    public URI address() {
        InetSocketAddress bound = server.getAddress();
        String name = bound.getAddress().isAnyLocalAddress() ? "127.0.0.1" : bound.getHostString();
        return URI.create("http://" + (name.contains(":") ? "[" + name + "]" : name) + ":" + bound.getPort() + "/");
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            reply(exchange).send(exchange);
        }
    }

    private Reply reply(HttpExchange exchange) throws IOException {
        String path = Objects.requireNonNullElse(exchange.getRequestURI().getPath(), "");
        try {
            return path.startsWith(CONTROLS) ? order(exchange, path) : read(exchange, path);
        } catch (HttpException e) {
            return Reply.json(e.status, Map.of("error", String.valueOf(e.getMessage())));
        } catch (NotFoundException e) {
            return Reply.json(404, Map.of("error", String.valueOf(e.getMessage())));
        } catch (RuntimeException e) {
            LOG.error("the dashboard could not answer {}", exchange.getRequestURI(), e);
            return Reply.json(500, Map.of("error", "internal error: see the node's log"));
        }
    }

    private Reply order(HttpExchange exchange, String path) throws IOException {
        requireMethod(exchange, "POST");
        String caller = exchange.getRemoteAddress().getAddress().getHostAddress();
        Controls.Verb verb =
                QueryString.constant(Controls.Verb.class, "the control", path.substring(CONTROLS.length()));
        try {
            guard.admitOrder(exchange.getRequestHeaders());
        } catch (HttpException e) {
            LOG.warn("refused an order from {} to {}: {}", caller, ApiJson.word(verb), e.getMessage());
            throw e;
        }
        return Reply.json(200, controls.obey(verb, exchange.getRequestBody(), caller));
    }

    private Reply read(HttpExchange exchange, String path) throws IOException {
        requireMethod(exchange, "GET", "HEAD");
        if (path.equals("/healthz")) {
            return Reply.text(200, "ok\n");
        } else if (path.equals("/readyz")) {
            Host.Life life = host.life();
            return Reply.text(life == Host.Life.READY ? 200 : 503, ApiJson.word(life) + "\n");
        }
        Route route =
                path.startsWith(JOB) ? Route.plain(() -> jobs.find(path.substring(JOB.length()))) : routes.get(path);
        if (route == null) {
            return Page.file(path).orElseThrow(() -> new HttpException(404, "nothing is served at this path"));
        }
        guard.admitReader(exchange.getRequestHeaders());
        Object answer =
                route.answer.apply(new QueryString(exchange.getRequestURI().getRawQuery(), route.parameters));
        return answer instanceof Reply reply ? reply : Reply.json(200, answer);
    }

    private static void requireMethod(HttpExchange exchange, String... methods) {
        if (!List.of(methods).contains(exchange.getRequestMethod())) {
            exchange.getResponseHeaders().set("Allow", String.join(", ", methods));
            throw new HttpException(405, "this path takes " + methods[0]);
        }
    }
}
