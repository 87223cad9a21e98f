package sluice.gateway;

import java.util.HashSet;
import java.util.Set;
import sluice.gateway.jobs.Usage;

/**
 * Bounds the miners that are counted by name, since a caller may name any miner. Half of the places are kept for miners
 * that get a proof, so that requests which only fail cannot crowd those out.
 */
final class MinerNames {
    private final int most;
    private final Set<String> named = new HashSet<>();

    MinerNames(int most) {
        this.most = most;
    }

    /** The name under which to count a miner's job. */
    String admit(String miner, boolean proved) {
        if (named.size() < (proved ? most : most / 2)) {
            named.add(miner);
        }
        return named.contains(miner) ? miner : Usage.OTHER_MINERS;
    }
}
