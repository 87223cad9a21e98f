package sluice.gateway.lotus;

import java.io.IOException;
import java.net.BindException;
import java.net.URI;
import java.util.Map;
import sluice.gateway.intake.Intake;
import sluice.gateway.lotus.miner.MinerApi;
import sluice.gateway.lotus.port.AdminTokens;
import sluice.gateway.lotus.port.WorkerPort;
import sluice.gateway.lotus.rpc.RpcException;
import sluice.groth16.SluiceException;

/**
 * Tests that a miner can call this machine. The miner is given a URL at which every call fails with known words, and
 * repeats them as its reason for not registering that worker. So nothing changes in the miner.
 */
public final class WayBack {
    private static final String NAME = "doctor";
    private static final String HEARD = "sluice doctor is testing the way back, and it works";

    private WayBack() {}

    /** Returns the address that the miner reached, or throws. If a gateway has the port already, that one answers. */
    public static String check(LotusSettings settings, MinerApi miner, Intake intake)
            throws IOException, InterruptedException {
        var urls = new WorkerUrls(settings, miner.address());
        try (var _ = new WorkerPort(settings.listen(), intake, route(urls, new AdminTokens(miner)))) {
            return ask(miner, urls.url(NAME));
        } catch (BindException _) {
            return ask(miner, urls.url(NAME));
        }
    }

    static Map<String, WorkerPort.Route> route(WorkerUrls urls, AdminTokens tokens) {
        return Map.of(urls.path(NAME), new WorkerPort.Route(tokens, _ -> {
            throw new SluiceException(HEARD);
        }));
    }

    private static String ask(MinerApi miner, URI url) throws InterruptedException {
        try {
            miner.connect(url);
        } catch (RpcException e) {
            if (String.valueOf(e.getMessage()).contains(HEARD)) {
                return url.getAuthority();
            }
            throw e;
        }
        throw new SluiceException("another worker than Sluice answers at " + url.getAuthority());
    }
}
