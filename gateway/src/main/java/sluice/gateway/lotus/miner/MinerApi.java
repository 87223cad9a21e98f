package sluice.gateway.lotus.miner;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.URI;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import sluice.filecoin.MinerId;
import sluice.filecoin.SectorSize;
import sluice.gateway.lotus.miner.WorkerTypes.CallError;
import sluice.gateway.lotus.miner.WorkerTypes.CallId;
import sluice.gateway.lotus.rpc.ApiInfo;
import sluice.gateway.lotus.rpc.LotusJson;
import sluice.gateway.lotus.rpc.RpcClient;
import sluice.gateway.lotus.rpc.RpcException;
import sluice.groth16.SluiceException;

/** What a worker asks of its lotus-miner. Each call blocks, and fails with a {@link SluiceException}. */
public final class MinerApi implements AutoCloseable {
    static final Duration LIMIT = Duration.ofSeconds(20);

    /** 1.5, whatever the patch level: a byte for each number. */
    private static final int API_VERSION = 0x0105;

    private static final int RUNNING = 0;
    private static final int AWAITING_RETURN = -1;

    /** The miner on the chain, with an address such as {@code f01234}. */
    public record Actor(String address, long id, SectorSize size) {}

    private final ApiInfo api;
    private final RpcClient rpc;

    public MinerApi(ApiInfo api) {
        this.api = api;
        this.rpc = new RpcClient(api, 0);
    }

    public URI address() {
        return api.address();
    }

    public MinerStorage storage() {
        return new MinerStorage(rpc);
    }

    /** Another after each restart, at which the miner forgets its workers. */
    public String session() throws InterruptedException {
        return LotusJson.read(rpc.call(LIMIT, "Session"), String.class, "the miner's session");
    }

    /** The miner's release, if it speaks the API that this class does. */
    public String version() throws InterruptedException {
        JsonNode version = rpc.call(LIMIT, "Version");
        int spoken = version.path("APIVersion").asInt() >> Byte.SIZE;
        if (spoken != API_VERSION) {
            throw new SluiceException("%s speaks API %d.%d, and not a lotus-miner's 1.5"
                    .formatted(api, spoken >> Byte.SIZE, spoken & 0xff));
        }
        return version.path("Version").asText();
    }

    public Actor actor() throws InterruptedException {
        String address = rpc.call(LIMIT, "ActorAddress").asText();
        long bytes = rpc.call(LIMIT, "ActorSectorSize", address).asLong();
        SectorSize size = Arrays.stream(SectorSize.values())
                .filter(known -> known.bytes() == bytes)
                .findFirst()
                .orElseThrow(() -> new SluiceException("no circuit is for sectors of " + bytes + " bytes"));
        return new Actor(address, MinerId.parse(address), size);
    }

    /** Throws unless this client's token is an admin's. It asks for something that only an admin may see. */
    public void requireAdmin() throws InterruptedException {
        var _ = rpc.call(LIMIT, "StorageLocal");
    }

    /** Whether this miner issued a token, and to an admin. */
    public boolean isAdmin(String token) throws InterruptedException {
        try {
            return rpc.call(LIMIT, "AuthVerify", token)
                    .valueStream()
                    .anyMatch(right -> right.asText().equals("admin"));
        } catch (RpcException e) {
            if (e.answered()) {
                return false;
            }
            throw new SluiceException("the miner at " + api + " cannot be asked about the token");
        }
    }

    /** Before it answers, the miner calls the worker at the URL. */
    public void connect(URI worker) throws InterruptedException {
        var _ = rpc.call(LIMIT, "WorkerConnect", worker.toString());
    }

    /** The calls that a worker has taken and whose result the miner still waits for, with the name of their task. */
    public Map<CallId, String> openCalls() throws InterruptedException {
        Map<CallId, String> open = new HashMap<>();
        for (JsonNode worker : rpc.call(LIMIT, "WorkerJobs")) {
            for (JsonNode job : worker) {
                int state = job.path("RunWait").asInt();
                if (state == RUNNING || state == AWAITING_RETURN) {
                    open.put(
                            LotusJson.read(job.path("ID"), CallId.class, "a job's call"),
                            job.path("Task").asText());
                }
            }
        }
        return open;
    }

    /** Gives the result of a call of the worker's {@code method}. It may be repeated. */
    public void returnResult(String method, CallId call, byte @Nullable [] proof, @Nullable CallError error)
            throws InterruptedException {
        try {
            var _ = rpc.call(LIMIT, "Return" + method, call, proof, error);
        } catch (RpcException e) {
            if (!e.answered() || !String.valueOf(e.getMessage()).matches(".*already (reported|has a response).*")) {
                throw e;
            }
        }
    }

    @Override
    public void close() {
        rpc.close();
    }

    @Override
    public String toString() {
        return api.toString();
    }
}
