package sluice.gateway.lotus;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import sluice.gateway.IdleGateway;
import sluice.gateway.lotus.rpc.ApiInfo;

/** What a lotus-miner of 2 KiB sectors shows a worker, in JSON written by hand. It is its own storage host too. */
final class StandInMiner implements AutoCloseable {
    static final ObjectMapper JSON = new ObjectMapper();

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Answer(int status, byte[] body) {}

    /** The operator's token, the one that the miner sends to its workers, and one that may only read. */
    final String token = "operator.admin." + UUID.randomUUID();

    final String workerToken = "minted.admin." + UUID.randomUUID();
    final String readToken = "minted.read." + UUID.randomUUID();

    /** By the first task that each named. */
    final Map<String, URI> workers = new ConcurrentHashMap<>();

    final List<String> registrations = new CopyOnWriteArrayList<>();
    final List<JsonNode> returns = new CopyOnWriteArrayList<>();
    final List<String> tokensAskedAbout = new CopyOnWriteArrayList<>();
    final List<Object> openJobs = new CopyOnWriteArrayList<>();

    /** The base URLs of each sector's copies, and what each URL of this host answers for each sector. */
    final Map<Long, List<String>> index = new ConcurrentHashMap<>();

    final Map<String, Function<Long, Answer>> hosts = new ConcurrentHashMap<>();
    final List<Integer> fileTypesAskedFor = new CopyOnWriteArrayList<>();

    volatile String storeUrl;
    volatile boolean reachesItsStore = true;
    volatile boolean down;
    volatile int apiVersion = 0x010500;
    private volatile String session = UUID.randomUUID().toString();

    private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
    private final HttpClient http = HttpClient.newHttpClient();
    private final HttpServer server;

    StandInMiner() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 256);
        server.createContext("/", this::handle);
        server.setExecutor(threads);
        server.start();
        storeUrl = url("remote");
    }

    ApiInfo api() {
        return ApiInfo.parse(
                token + ":/ip4/127.0.0.1/tcp/" + server.getAddress().getPort() + "/http");
    }

    String url(String host) {
        return api().address() + "/" + host;
    }

    void restart() {
        workers.clear();
        session = UUID.randomUUID().toString();
    }

    /** The whole reply of the worker that registered for a task. */
    JsonNode call(LotusTask task, String method, Object... params) throws Exception {
        IdleGateway.eventually(() -> workers.containsKey(task.scheduler()));
        return call(workers.get(task.scheduler()), method, params);
    }

    JsonNode call(URI worker, String method, Object... params) throws Exception {
        String body = "{\"jsonrpc\":\"2.0\",\"id\":7,\"method\":\"Filecoin.%s\",\"params\":%s,\"meta\":{}}"
                .formatted(method, JSON.writeValueAsString(params));
        return JSON.readTree(post(worker, workerToken, body).body());
    }

    HttpResponse<String> post(URI worker, String bearer, String body) throws Exception {
        return http.send(
                HttpRequest.newBuilder(worker)
                        .version(HttpClient.Version.HTTP_1_1)
                        .header("Authorization", "Bearer " + bearer)
                        .POST(HttpRequest.BodyPublishers.ofString(body))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
        http.shutdownNow();
    }

    private void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            Answer answer = answer(exchange);
            exchange.sendResponseHeaders(answer.status(), answer.body().length == 0 ? -1 : answer.body().length);
            exchange.getResponseBody().write(answer.body());
        }
    }

    private Answer answer(HttpExchange exchange) throws IOException {
        String[] path = exchange.getRequestURI().getPath().split("/", -1);
        JsonNode request = JSON.readTree(exchange.getRequestBody());
        String authorization = exchange.getRequestHeaders().getFirst("Authorization");
        if (down) {
            return new Answer(502, ("no upstream for " + authorization).getBytes(UTF_8));
        } else if (!("Bearer " + token).equals(authorization)) {
            return new Answer(401, new byte[0]);
        } else if (path[2].equals("stat")) {
            return new Answer(200, "{}".getBytes(UTF_8));
        } else if (path[2].equals("vanilla")) {
            return hosts.get(path[1]).apply(request.at("/Sector/SectorNumber").asLong());
        }
        var reply = JSON.createObjectNode().put("jsonrpc", "2.0").<ObjectNode>set("id", request.get("id"));
        try {
            reply.putPOJO("result", run(request.get("method").asText(), request.get("params")));
        } catch (Exception e) {
            reply.putObject("error").put("code", 1).put("message", String.valueOf(e.getMessage()));
        }
        return new Answer(200, JSON.writeValueAsBytes(reply));
    }

    private Object run(String method, JsonNode params) throws Exception {
        return switch (method.replace("Filecoin.", "")) {
            case "Session" -> session;
            case "Version" -> Map.of("Version", "1.36.2", "APIVersion", apiVersion);
            case "ActorAddress" -> "t01000";
            case "ActorSectorSize" -> 2048;
            case "AuthVerify" -> rights(params.get(0).asText());
            case "WorkerConnect" -> connect(URI.create(params.get(0).asText()));
            case "WorkerJobs" -> Map.of(new UUID(0, 0).toString(), openJobs);
            case "ReturnSealCommit2", "ReturnProveReplicaUpdate2" -> returned(method, params);
            case "StorageList" -> Map.of("store", List.of());
            case "StorageInfo" -> Map.of("ID", "store", "URLs", List.of(storeUrl), "CanStore", true);
            case "StorageStat" -> stat();
            case "StorageFindSector" -> find(params);
            default -> throw new IOException("method '" + method + "' not found");
        };
    }

    private Object rights(String asked) throws IOException {
        tokensAskedAbout.add(asked);
        if (!asked.equals(workerToken) && !asked.equals(readToken)) {
            throw new IOException("JWT Verification failed");
        }
        return List.of(asked.equals(workerToken) ? "admin" : "read");
    }

    private Object connect(URI worker) throws Exception {
        JsonNode last = null;
        for (String method : List.of("Version", "Session", "Info", "TaskTypes")) {
            last = call(worker, method);
            if (last.has("error")) {
                throw new IOException(last.at("/error/message").asText());
            }
        }
        JsonNode tasks = last.get("result");
        String scheduler =
                tasks.has("post/v0/windowproof") ? "wpost" : tasks.has("post/v0/winningproof") ? "winning" : "sealing";
        workers.put(scheduler, worker);
        registrations.add(scheduler);
        return null;
    }

    private Object returned(String method, JsonNode params) {
        returns.add(JSON.valueToTree(
                Map.of("method", method, "call", params.get(0), "proof", params.get(1), "error", params.get(2))));
        return null;
    }

    private Object stat() throws IOException {
        if (!reachesItsStore) {
            throw new IOException("all endpoints failed for remote storage");
        }
        return Map.of();
    }

    private Object find(JsonNode params) {
        fileTypesAskedFor.add(params.get(1).asInt());
        return index.getOrDefault(params.at("/0/Number").asLong(), List.of()).stream()
                .map(url -> Map.of("ID", "store", "BaseURLs", List.of(url)))
                .toList();
    }
}
