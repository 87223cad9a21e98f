package sluice.gateway.lotus.miner;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import sluice.gateway.lotus.miner.WorkerTypes.SectorChallenge;
import sluice.gateway.lotus.miner.WorkerTypes.SectorId;
import sluice.gateway.lotus.rpc.RpcClient;
import sluice.gateway.lotus.rpc.RpcException;
import sluice.groth16.SluiceException;

/** A miner's index of its storage, and the hosts that the index names. Those alone are shown the miner's token. */
public final class MinerStorage {
    private static final Duration PROBE_LIMIT = Duration.ofSeconds(10);
    private static final int MAX_ANSWER_BYTES = 1 << 20;

    /** Sets of Lotus's file types: a replica and its cache. */
    private static final int SEALED_FILES = 2 | 4;

    private static final int UPDATED_FILES = 8 | 16;

    /** A storage path, and the base URLs of the hosts that have it mounted. */
    public record Store(String id, List<String> urls) {}

    /** The host was reached, and cannot read the sector. */
    static final class UnreadableSectorException extends SluiceException {
        private static final long serialVersionUID = 1L;

        UnreadableSectorException(String message) {
            super(message);
        }
    }

    private final RpcClient rpc;

    MinerStorage(RpcClient rpc) {
        this.rpc = rpc;
    }

    /** All paths but those for sealing alone. The miner answers with all of its sectors, so ask seldom. */
    public List<Store> stores() throws InterruptedException {
        List<Store> stores = new ArrayList<>();
        for (Map.Entry<String, JsonNode> path :
                rpc.call(MinerApi.LIMIT, "StorageList").properties()) {
            JsonNode info = rpc.call(MinerApi.LIMIT, "StorageInfo", path.getKey());
            if (info.path("CanStore").asBoolean() || !info.path("CanSeal").asBoolean()) {
                stores.add(new Store(path.getKey(), texts(info.path("URLs")).toList()));
            }
        }
        return stores;
    }

    /** Why a store cannot be reached from here at one of its URLs, if it cannot. */
    public Optional<String> probe(Store store, String url) throws InterruptedException {
        try {
            URI stat = resolve(url, "/stat/" + URLEncoder.encode(store.id(), StandardCharsets.UTF_8));
            HttpResponse<byte[]> answer = rpc.send(stat, null, PROBE_LIMIT, MAX_ANSWER_BYTES);
            if (answer.statusCode() != HttpURLConnection.HTTP_OK) {
                throw rpc.unexpected(answer);
            }
            return Optional.empty();
        } catch (SluiceException e) {
            return Optional.of(String.valueOf(e.getMessage()));
        }
    }

    public boolean minerReaches(Store store) throws InterruptedException {
        try {
            var _ = rpc.call(PROBE_LIMIT, "StorageStat", store.id());
            return true;
        } catch (RpcException _) {
            return false;
        }
    }

    /** The base URLs at which the index has a sector's files. */
    List<String> locate(long miner, SectorChallenge sector) throws InterruptedException {
        var id = new SectorId(miner, sector.sectorNumber());
        int files = sector.update() ? UPDATED_FILES : SEALED_FILES;
        JsonNode copies = rpc.call(MinerApi.LIMIT, "StorageFindSector", id, files, 0, false);
        List<String> urls = copies.valueStream()
                .flatMap(copy -> texts(copy.path("BaseURLs")))
                .distinct()
                .toList();
        if (urls.isEmpty() && !copies.isEmpty()) {
            throw new SluiceException("the miner has the sector, and no URL for it");
        }
        return urls;
    }

    /** Has a host read the challenged leaves. Lotus's hosts answer 500 for a sector that they cannot read. */
    byte[] vanillaProof(String url, long miner, long postType, SectorChallenge sector, Duration limit)
            throws InterruptedException {
        Object request = Map.of("Miner", miner, "Sector", sector, "ProofType", postType);
        HttpResponse<byte[]> answer = rpc.send(resolve(url, "/vanilla/single"), request, limit, MAX_ANSWER_BYTES);
        return switch (answer.statusCode()) {
            case HttpURLConnection.HTTP_OK -> answer.body();
            case HttpURLConnection.HTTP_INTERNAL_ERROR ->
                throw new UnreadableSectorException(
                        String.valueOf(rpc.unexpected(answer).getMessage()));
            default -> throw rpc.unexpected(answer);
        };
    }

    private static URI resolve(String base, String path) {
        try {
            URI url = URI.create(base + path);
            if (base.matches("https?://.*") && url.getHost() != null) {
                return url;
            }
        } catch (IllegalArgumentException _) {
            // It is refused below.
        }
        throw new SluiceException("'%.200s' is not an HTTP address".formatted(base));
    }

    private static Stream<String> texts(JsonNode list) {
        return list.valueStream().map(JsonNode::asText);
    }
}
