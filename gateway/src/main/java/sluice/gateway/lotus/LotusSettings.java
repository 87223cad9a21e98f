package sluice.gateway.lotus;

import com.google.common.net.HostAndPort;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import sluice.gateway.lotus.rpc.ApiInfo;

/**
 * How a gateway works for lotus-miners.
 *
 * @param advertise where miners reach the port, if that is not where it listens
 * @param sealingAtOnce how many calls of each sealing task one miner is asked to have here at once
 * @param parallelReads how many sectors of one PoSt are fetched at once
 * @param readTimeout for one copy of one sector
 */
public record LotusSettings(
        HostAndPort listen,
        Optional<HostAndPort> advertise,
        List<Miner> miners,
        int sealingAtOnce,
        int parallelReads,
        Duration readTimeout) {

    public record Miner(ApiInfo api, Set<LotusTask> tasks) {}
}
