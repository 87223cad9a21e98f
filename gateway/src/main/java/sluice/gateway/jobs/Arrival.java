package sluice.gateway.jobs;

import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import sluice.filecoin.ProofKind;
import sluice.filecoin.statement.PoRepStatement;
import sluice.filecoin.statement.PostStatement;
import sluice.filecoin.statement.SnapStatement;
import sluice.filecoin.statement.Statement;

/**
 * The sectors that a caller's request is about. A door tells of a PoSt as it comes, whoever then proves it. Sealing is
 * told of once its job has been checked, since a PoRep's commitment lies deep in its payload.
 */
public record Arrival(ProofKind kind, long miner, List<Sector> sectors) {
    /** Its {@code commR} is hex or a CID, or perhaps neither. For SnapDeals it is that of the old replica */
    public record Sector(long number, String commR) {
        public static Sector of(long number, byte[] commR) {
            return new Sector(number, HexFormat.of().formatHex(commR));
        }
    }

    /** Empty for a PoSt. */
    public static Optional<Arrival> ofSealing(JobInfo job, Statement statement) {
        Optional<Sector> sector = switch (statement) {
            case PoRepStatement sealed ->
                Optional.of(Sector.of(sealed.sectorNumber(), sealed.commR().toBytes()));
            case SnapStatement update ->
                Optional.of(Sector.of(job.sector(), update.commROld().toBytes()));
            case PostStatement _ -> Optional.empty();
        };
        return sector.map(one -> new Arrival(job.kind(), job.miner(), List.of(one)));
    }
}
