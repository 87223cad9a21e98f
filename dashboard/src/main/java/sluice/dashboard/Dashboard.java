package sluice.dashboard;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sluice.groth16.SluiceException;
import sluice.telemetry.Telemetry;
import sluice.telemetry.admin.Administration;
import sluice.telemetry.model.ClusterModel;
import sluice.telemetry.model.JobSearch;
import sluice.telemetry.model.NotFoundException;
import sluice.telemetry.report.ComparisonReport;
import sluice.telemetry.report.Host;
import sluice.telemetry.view.ApiJson;
import sluice.telemetry.view.ChainStatus;
import sluice.telemetry.view.ClusterMetrics;
import sluice.telemetry.view.CuzkStatus;
import sluice.telemetry.view.Trace;

/** A node's HTTP port: the page, the API, probes and metrics. Each request has a virtual thread. */
public final class Dashboard implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Dashboard.class);
    private static final String CONTROLS = "/api/controls/";
    private static final String JOB = "/api/jobs/";
    private static final String METRICS = "/metrics";
    private static final List<String> PAGING = List.of("q", "sort", "offset", "limit");

    private record Route(List<String> parameters, Function<QueryString, Object> answer) {
        static Route plain(Supplier<Object> answer) {
            return new Route(List.of(), _ -> answer.get());
        }
    }

    private final Telemetry node;
    private final Guard guard;
    private final JobSearch jobs;
    private final HttpLimits limits = new HttpLimits();
    private final Map<String, Route> routes;
    private final HttpServer server;

    public Dashboard(HttpSettings settings, Telemetry node) throws IOException {
        ClusterModel model = node.model();
        this.node = node;
        this.guard = new Guard(settings);
        this.jobs = new JobSearch(model);
        var cluster = new ClusterApi(node);
        var metrics = new ClusterMetrics(node);
        this.routes = Map.ofEntries(
                Map.entry("/api/summary", Route.plain(cluster::summary)),
                Map.entry("/api/circuits", Route.plain(cluster::circuits)),
                Map.entry("/api/compare", Route.plain(() -> ComparisonReport.of(model.snapshot()))),
                Map.entry("/api/chain", Route.plain(() -> ChainStatus.of(model.snapshot()))),
                Map.entry(
                        "/api/usage",
                        new Route(List.of("from", "to", "miner", "kind", "by", "format"), cluster::usage)),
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
                Map.entry("/status", Route.plain(() -> CuzkStatus.of(model, node.jobs()))),
                Map.entry(METRICS, Route.plain(() -> Reply.text(200, metrics.scrape()))));
        this.server = HttpServer.create(settings.address(), HttpLimits.CONNECTIONS, "/", this::handle);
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
        String path = Objects.requireNonNullElse(exchange.getRequestURI().getPath(), "");
        try (exchange) {
            try {
                if (path.startsWith(CONTROLS)) {
                    order(exchange, path);
                } else {
                    read(exchange, path);
                }
            } catch (RuntimeException e) {
                HttpLimits.send(exchange, refusal(exchange, path, e));
            }
        }
    }

    /** Malformed input and a refused order are each logged in one line. */
    private static Reply refusal(HttpExchange exchange, String path, RuntimeException failure) {
        int status = switch (failure) {
            case HttpException e -> e.status;
            case NotFoundException _ -> 404;
            case SluiceException _ -> 400;
            default -> 500;
        };
        String reason = String.valueOf(failure.getMessage());
        String request = Administration.oneLine(exchange.getRequestMethod() + " " + path);
        if (status == 500) {
            LOG.error("the dashboard could not answer {}", request, failure);
            reason = "internal error: see the node's log";
        } else if (status == 400 || path.startsWith(CONTROLS)) {
            LOG.warn(
                    "refused {} from {} with {}: {}",
                    request,
                    caller(exchange),
                    status,
                    Administration.oneLine(reason));
        }
        return Reply.json(status, Map.of("error", reason));
    }

    private void order(HttpExchange exchange, String path) throws IOException {
        requireMethod(exchange, "POST");
        Administration.Verb verb =
                QueryString.constant(Administration.Verb.class, "the control", path.substring(CONTROLS.length()));
        guard.admitOrder(exchange.getRequestHeaders());
        Controls.Order order = Controls.read(exchange.getRequestBody());
        limits.answer(
                HttpLimits.Lane.ORDERS,
                exchange,
                () -> Reply.json(200, Controls.obey(node.administration(), verb, order, caller(exchange))));
    }

    private void read(HttpExchange exchange, String path) throws IOException {
        requireMethod(exchange, "GET", "HEAD");
        if (exchange.getRequestBody().read() >= 0) {
            throw new HttpException(400, "this path takes no body");
        }
        Route route =
                path.startsWith(JOB) ? Route.plain(() -> jobs.find(path.substring(JOB.length()))) : routes.get(path);
        if (route == null) {
            HttpLimits.send(exchange, open(path));
            return;
        }
        guard.admitReader(exchange.getRequestHeaders());
        var query = new QueryString(exchange.getRequestURI().getRawQuery(), route.parameters);
        limits.answer(path.equals(METRICS) ? HttpLimits.Lane.METRICS : HttpLimits.Lane.API, exchange, () -> {
            Object answer = route.answer.apply(query);
            return answer instanceof Reply reply ? reply : Reply.json(200, answer);
        });
    }

    /** What anyone may have. The reasons for ill health are among the alerts, which need leave to read. */
    private Reply open(String path) throws IOException {
        return switch (path) {
            case "/healthz" -> node.faults().isEmpty() ? Reply.text(200, "ok\n") : Reply.text(503, "unhealthy\n");
            case "/readyz" -> {
                Host.Life life = node.life();
                yield Reply.text(life == Host.Life.READY ? 200 : 503, ApiJson.word(life) + "\n");
            }
            default -> Page.file(path).orElseThrow(() -> new HttpException(404, "nothing is served at this path"));
        };
    }

    private static String caller(HttpExchange exchange) {
        return exchange.getRemoteAddress().getAddress().getHostAddress();
    }

    private static void requireMethod(HttpExchange exchange, String... methods) {
        if (!List.of(methods).contains(exchange.getRequestMethod())) {
            exchange.getResponseHeaders().set("Allow", String.join(", ", methods));
            throw new HttpException(405, "this path takes " + methods[0]);
        }
    }
}
