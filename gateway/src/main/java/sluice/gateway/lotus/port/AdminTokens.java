package sluice.gateway.lotus.port;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import java.net.HttpURLConnection;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;
import sluice.gateway.lotus.miner.MinerApi;
import sluice.groth16.SluiceException;

/**
 * Has one miner say whether a caller's token is its admin's. The digest of a good token is kept, so the miner's own calls
 * neither cost a round trip nor wait behind those of strangers.
 */
public final class AdminTokens {
    private static final String BEARER = "Bearer ";
    private static final int MAX_HEADER_CHARS = 2048;

    private final MinerApi miner;
    private final Set<HashCode> good = ConcurrentHashMap.newKeySet();
    private final Semaphore questions = new Semaphore(4, true);

    public AdminTokens(MinerApi miner) {
        this.miner = miner;
    }

    /** A miner that has restarted may have a new secret. */
    public void forget() {
        good.clear();
    }

    /** Throws the {@link RpcRefusal} that an authorization header, or the lack of one, deserves. */
    void require(@Nullable String header) throws InterruptedException {
        if (header == null || !header.startsWith(BEARER) || header.length() > MAX_HEADER_CHARS) {
            throw unauthorized();
        }
        HashCode digest = Hashing.sha256().hashString(header, UTF_8);
        if (!good.contains(digest)) {
            if (!isAdmin(header.substring(BEARER.length()))) {
                throw unauthorized();
            }
            good.add(digest);
        }
    }

    private boolean isAdmin(String token) throws InterruptedException {
        questions.acquire();
        try {
            return miner.isAdmin(token);
        } catch (SluiceException e) {
            throw RpcRefusal.withStatus(HttpURLConnection.HTTP_UNAVAILABLE, String.valueOf(e.getMessage()));
        } finally {
            questions.release();
        }
    }

    private static RpcRefusal unauthorized() {
        return RpcRefusal.withStatus(HttpURLConnection.HTTP_UNAUTHORIZED, "the call needs an admin token of the miner");
    }
}
