package sluice.telemetry.chain;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sluice.filecoin.Commitment;
import sluice.filecoin.ProofKind;
import sluice.gateway.jobs.Arrival;
import sluice.groth16.SluiceException;
import sluice.telemetry.report.ChainReport;

/** Compares the comm_r of each sector in one miner's requests with the chain's. No proof waits for it. */
final class SectorAudit {
    static final long SHOWN_MILLIS = 3_600_000;

    private static final Logger LOG = LoggerFactory.getLogger(SectorAudit.class);
    private static final int MOST_LISTED = 20;
    private static final int MOST_KEPT = 20_000;

    private record Key(ProofKind kind, long sector) {}

    private final String miner;
    private final LongSupplier clock;
    private final Map<Key, ChainReport.WrongSector> wrong = new LinkedHashMap<>();
    private long compared;
    private long unchecked;

    SectorAudit(String miner, LongSupplier clock) {
        this.miner = miner;
        this.clock = clock;
    }

    /** It blocks while the node is asked. */
    void compare(Arrival arrival, ChainNode node) throws InterruptedException {
        Map<Long, Optional<String>> findings = new LinkedHashMap<>();
        try {
            if (arrival.kind() == ProofKind.POREP) {
                // Without a pre-commit the proof is non-interactive, or no longer needed, and the chain has no say.
                for (Arrival.Sector sector : arrival.sectors()) {
                    node.preCommitted(miner, sector.number())
                            .ifPresent(cid -> findings.put(sector.number(), differs(sector, cid)));
                }
            } else {
                Map<Long, ChainNode.Sealed> chain = node.sectors(
                        miner,
                        arrival.sectors().stream().map(Arrival.Sector::number).toList());
                for (Arrival.Sector sector : arrival.sectors()) {
                    findings.put(sector.number(), judge(arrival.kind(), sector, chain.get(sector.number())));
                }
            }
        } catch (SluiceException e) {
            LOG.debug(
                    "A {} of {} was not compared with the chain", arrival.kind().title(), miner, e);
            skip(arrival);
            return;
        }
        record(arrival.kind(), findings);
        findings.entrySet().stream()
                .filter(finding -> finding.getValue().isPresent())
                .limit(MOST_LISTED)
                .forEach(finding -> LOG.warn(
                        "The chain would reject the {} of sector {} of {}: {}",
                        arrival.kind().title(),
                        Long.toUnsignedString(finding.getKey()),
                        miner,
                        finding.getValue().orElseThrow()));
    }

    synchronized void skip(Arrival arrival) {
        unchecked += arrival.sectors().size();
    }

    synchronized ChainReport.Audit report() {
        long since = clock.getAsLong() - SHOWN_MILLIS;
        wrong.values().removeIf(sector -> sector.at() <= since);
        List<ChainReport.WrongSector> listed =
                wrong.values().stream().limit(MOST_LISTED).toList();
        return new ChainReport.Audit(compared, unchecked, wrong.size(), listed);
    }

    private synchronized void record(ProofKind kind, Map<Long, Optional<String>> findings) {
        compared += findings.size();
        findings.forEach((sector, reason) -> {
            var key = new Key(kind, sector);
            wrong.remove(key);
            if (reason.isPresent() && wrong.size() < MOST_KEPT) {
                wrong.put(
                        key,
                        new ChainReport.WrongSector(
                                Long.toUnsignedString(sector), kind, clock.getAsLong(), reason.get()));
            }
        });
    }

    /**
     * A WinningPoSt is verified against the state of 900 epochs ago, and a SnapDeals request may be repeated after it has
     * landed. So for those two the comm_r from before an update is right too.
     */
    private static Optional<String> judge(ProofKind kind, Arrival.Sector sector, ChainNode.@Nullable Sealed chain) {
        if (chain == null) {
            return Optional.of("the chain has no such sector");
        } else if (chain.key().isEmpty() || differs(sector, chain.key()).isPresent()) {
            return differs(sector, chain.commR());
        }
        return Optional.of("its comm_r is the one from before its SnapDeals update")
                .filter(_ -> kind == ProofKind.WINDOW_POST);
    }

    private static Optional<String> differs(Arrival.Sector sector, String cid) {
        return Arrays.equals(Commitment.SEALED.parse(sector.commR()), Commitment.SEALED.parse(cid))
                ? Optional.empty()
                : Optional.of("its comm_r is not the chain's " + cid);
    }
}
