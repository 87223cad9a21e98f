package sluice.telemetry.chain;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.io.BaseEncoding;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;

/** A Lotus daemon with mainnet's times and one miner of 2 KiB sectors. A test sets the fields that it cares about. */
public final class StandInChain implements AutoCloseable {
    public static final long EPOCH_MILLIS = 30_000;
    public static final long MINER = 1000;

    /** Deadline 0 opens at this epoch. */
    public static final long PERIOD_START = 10 * 2880 + 17;

    private static final ObjectMapper JSON = new ObjectMapper();

    public enum Health {
        SOUND,
        /** A proxy answers for it, and repeats the request's headers. */
        GONE,
        /** It holds every call until it is closed. */
        HUNG,
        /** It answers, with a number where a list should be. */
        CONFUSED
    }

    private record Refusal(String message) {}

    public final String token = "stand.in." + UUID.randomUUID();

    /** By deadline, each partition's live sectors. */
    public final Map<Integer, List<List<Long>>> partitions = new ConcurrentHashMap<>();

    /** By deadline, the partitions whose proofs have landed. */
    public final Map<Integer, List<Long>> proved = new ConcurrentHashMap<>();

    public final Set<Long> faulty = ConcurrentHashMap.newKeySet();
    public final Set<Long> recovering = ConcurrentHashMap.newKeySet();

    /** By sector, in hex: comm_r now, before an update, and as pre-committed. */
    public final Map<Long, String> sealed = new ConcurrentHashMap<>();

    public final Map<Long, String> keys = new ConcurrentHashMap<>();
    public final Map<Long, String> preCommitted = new ConcurrentHashMap<>();
    public final List<String> calls = new CopyOnWriteArrayList<>();

    public volatile Health health = Health.SOUND;
    public volatile long genesisMillis = 1_598_306_400_000L;
    public volatile long height = PERIOD_START;

    /** How many epochs before the head the miner's cron last ran. */
    public volatile int cronLag;

    private final CompletableFuture<Void> closed = new CompletableFuture<>();
    private final HttpServer server;

    public StandInChain() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 64, "/", this::handle);
        server.setExecutor(Thread::startVirtualThread);
        server.start();
    }

    /** As {@code lotus auth api-info} prints it. */
    public String apiInfo() {
        return token + ":/ip4/127.0.0.1/tcp/" + server.getAddress().getPort() + "/http";
    }

    public static long opening(int deadline) {
        return PERIOD_START + 60L * deadline;
    }

    public long timeOf(long epoch) {
        return genesisMillis + epoch * EPOCH_MILLIS;
    }

    public static String cid(String commR) {
        byte[] bytes = HexFormat.of().parseHex("0182e20381e80220" + commR);
        return "b" + BaseEncoding.base32().lowerCase().omitPadding().encode(bytes);
    }

    @Override
    public void close() {
        closed.complete(null);
        server.stop(0);
    }

    private void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            JsonNode request = JSON.readTree(exchange.getRequestBody());
            String authorization = exchange.getRequestHeaders().getFirst("Authorization");
            String method = request.path("method").asText().replace("Filecoin.", "");
            calls.add(method);
            if (health == Health.HUNG) {
                closed.join();
            } else if (health == Health.GONE) {
                send(exchange, 502, "no upstream for " + authorization);
            } else if (!("Bearer " + token).equals(authorization)) {
                send(exchange, 401, "");
            } else {
                Object result = answer(method, request.path("params"));
                Map<String, Object> reply = new HashMap<>(Map.of("jsonrpc", "2.0", "id", 1));
                reply.put(result instanceof Refusal ? "error" : "result", result);
                send(exchange, 200, JSON.writeValueAsString(reply));
            }
        }
    }

    /** It closes each connection, since one that is kept costs 40 ms a call in delayed acknowledgements. */
    private static void send(HttpExchange exchange, int status, String body) throws IOException {
        byte[] bytes = body.getBytes(UTF_8);
        exchange.getResponseHeaders().set("Connection", "close");
        exchange.sendResponseHeaders(status, bytes.length == 0 ? -1 : bytes.length);
        exchange.getResponseBody().write(bytes);
    }

    private Object answer(String method, JsonNode params) {
        if (method.startsWith("State") && !params.get(0).asText().equals("f0" + MINER)) {
            return new Refusal("failed to load miner actor: actor not found");
        }
        return switch (method) {
            case "Version" -> Map.of("Version", "1.36.2", "BlockDelay", EPOCH_MILLIS / 1000);
            case "ChainHead" ->
                Map.of(
                        "Cids", List.of(Map.of("/", "block" + height)),
                        "Blocks", List.of(Map.of("Timestamp", timeOf(height) / 1000)),
                        "Height", height);
            case "StateMinerInfo" -> Map.of("SectorSize", 2048);
            case "StateMinerProvingDeadline" -> provingDeadline();
            case "StateMinerDeadlines" ->
                IntStream.range(0, 48)
                        .mapToObj(i -> Map.of("PostSubmissions", runs(proved.getOrDefault(i, List.of()))))
                        .toList();
            case "StateMinerPartitions" ->
                health == Health.CONFUSED ? 7 : partitionsOf(params.get(1).asInt());
            case "StateMinerSectors" -> sectors(params.get(1));
            case "StateSectorGetInfo" -> info(params.get(1).asLong());
            case "StateSectorPreCommitInfo" -> {
                String commR = preCommitted.get(params.get(1).asLong());
                yield commR == null ? null : Map.of("Info", Map.of("SealedCID", Map.of("/", cid(commR))));
            }
            default -> new Refusal("missing permission to invoke '" + method + "' (need 'write')");
        };
    }

    /** As Lotus does, it names a deadline that has closed and awaits its cron as that of the next period. */
    private Object provingDeadline() {
        long recorded = height - cronLag - PERIOD_START;
        long start = PERIOD_START + Math.floorDiv(recorded, 2880) * 2880;
        int index = Math.floorMod(recorded, 2880) / 60;
        return Map.of(
                "PeriodStart", height >= start + 60L * (index + 1) ? start + 2880 : start,
                "Index", index,
                "WPoStPeriodDeadlines", 48,
                "WPoStChallengeWindow", 60,
                "WPoStChallengeLookback", 20);
    }

    private Object partitionsOf(int deadline) {
        return !partitions.containsKey(deadline)
                ? null
                : partitions.get(deadline).stream()
                        .map(live -> Map.of(
                                "LiveSectors", runs(live),
                                "FaultySectors",
                                        runs(live.stream()
                                                .filter(faulty::contains)
                                                .toList()),
                                "RecoveringSectors",
                                        runs(live.stream()
                                                .filter(recovering::contains)
                                                .toList())))
                        .toList();
    }

    private Object sectors(JsonNode runs) {
        List<Object> infos = new ArrayList<>();
        long number = 0;
        for (int i = 0; i < runs.size(); i += 2) {
            number += runs.get(i).asLong();
            for (long end = number + runs.get(i + 1).asLong(); number < end; number++) {
                infos.add(info(number));
            }
        }
        return infos.contains(null) ? new Refusal("failed to load sectors: can't find sector") : infos;
    }

    private Object info(long number) {
        if (!sealed.containsKey(number)) {
            return null;
        }
        Map<String, Object> info = new HashMap<>();
        info.put("SectorNumber", number);
        info.put("SealedCID", Map.of("/", cid(sealed.get(number))));
        info.put("SectorKeyCID", keys.containsKey(number) ? Map.of("/", cid(keys.get(number))) : null);
        return info;
    }

    static List<Long> runs(Collection<Long> numbers) {
        List<Long> runs = new ArrayList<>();
        long end = 0;
        for (long number : new TreeSet<>(numbers)) {
            if (number == end && !runs.isEmpty()) {
                runs.add(runs.removeLast() + 1);
            } else {
                runs.addAll(List.of(number - end, 1L));
            }
            end = number + 1;
        }
        return runs.isEmpty() ? List.of(0L) : runs;
    }
}
