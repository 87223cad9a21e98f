package sluice.gateway.lotus;

import java.util.Optional;
import java.util.UUID;
import sluice.gateway.lotus.miner.WorkerTypes.CallId;
import sluice.gateway.lotus.miner.WorkerTypes.SectorId;

/**
 * Where the result of a sealing call is owed. It is stored with the job, so it holds no token.
 *
 * @param miner the miner's API address. Several processes may seal for one actor, and only one knows the call
 */
record ReturnAddress(String miner, LotusTask task, CallId call) {
    private static final String FORMAT = "lotus/1";

    /** Empty for another door's address. */
    static Optional<ReturnAddress> parse(String stored) {
        String[] words = stored.split(" ", -1);
        if (!words[0].equals(FORMAT)) {
            return Optional.empty();
        }
        var sector = new SectorId(Long.parseLong(words[3]), Long.parseLong(words[4]));
        return Optional.of(
                new ReturnAddress(words[1], LotusTask.parse(words[2]), new CallId(sector, UUID.fromString(words[5]))));
    }

    @Override
    public String toString() {
        SectorId sector = call.sector();
        return FORMAT + " " + miner + " " + task + " " + sector.miner() + " " + sector.number() + " " + call.id();
    }
}
