package sluice.gateway.lotus.miner;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.SortedMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import sluice.filecoin.CircuitId;
import sluice.filecoin.Commitment;
import sluice.filecoin.RegisteredProof;
import sluice.filecoin.hash.Poseidon;
import sluice.filecoin.vanilla.Bincode;
import sluice.filecoin.vanilla.SectorProof;
import sluice.gateway.lotus.miner.MinerStorage.UnreadableSectorException;
import sluice.gateway.lotus.miner.WorkerTypes.SectorChallenge;
import sluice.groth16.SluiceException;

/**
 * Fetches the vanilla proofs of one PoSt. A sector is faulty only if every copy that the index knows was reached and found
 * missing, damaged or another sector's. If a copy that might be sound is out of reach, the whole fetch fails.
 */
public final class VanillaFetch {
    /** So that neither a connection that has just been closed nor a disk's hiccup decides anything. */
    private static final int TRIES = 2;

    /** How many sectors are read at once, and the time for one copy of one sector and for all. */
    public record Limits(int atOnce, Duration read, Duration whole) {}

    /** The sound sectors' proofs in order, and by number why each of the others has none. */
    public record Fetched(List<byte[]> proofs, SortedMap<Long, String> faults) {}

    private final MinerStorage storage;
    private final RegisteredProof type;
    private final long miner;
    private final Limits limits;
    private final SortedMap<Long, byte[]> proofs = new ConcurrentSkipListMap<>();
    private final SortedMap<Long, String> faults = new ConcurrentSkipListMap<>();

    public VanillaFetch(MinerStorage storage, RegisteredProof type, long miner, Limits limits) {
        this.storage = storage;
        this.type = type;
        this.miner = miner;
        this.limits = limits;
    }

    /** Throws a {@link SluiceException} as soon as one sector can be neither read nor ruled out. */
    public Fetched run(List<SectorChallenge> sectors) throws InterruptedException {
        long deadline = System.nanoTime() + limits.whole().toNanos();
        Queue<SectorChallenge> left = new ConcurrentLinkedQueue<>(sectors);
        int readers = Math.min(limits.atOnce(), sectors.size());
        ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
        try {
            var ended = new ExecutorCompletionService<Boolean>(threads);
            for (int i = 0; i < readers; i++) {
                var _ = ended.submit(() -> fetchAll(left));
            }
            for (int i = 0; i < readers; i++) {
                Future<Boolean> reader = ended.poll(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
                if (reader == null) {
                    throw new SluiceException("storage gave only %d of %d sectors in %d s"
                            .formatted(
                                    proofs.size(),
                                    sectors.size(),
                                    limits.whole().toSeconds()));
                }
                var _ = reader.get();
            }
            return new Fetched(List.copyOf(proofs.values()), faults);
        } catch (ExecutionException e) {
            throw e.getCause() instanceof SluiceException cause ? cause : new IllegalStateException(e);
        } finally {
            threads.shutdownNow();
        }
    }

    private boolean fetchAll(Queue<SectorChallenge> left) throws InterruptedException {
        for (SectorChallenge sector = left.poll(); sector != null; sector = left.poll()) {
            fetch(sector);
        }
        return true;
    }

    private void fetch(SectorChallenge sector) throws InterruptedException {
        byte[] commR = Commitment.SEALED.parse(sector.sealedCid().text());
        for (int tries = 1; ; tries++) {
            try {
                proofs.put(sector.sectorNumber(), fromAnyCopy(sector, commR));
                return;
            } catch (UnreadableSectorException e) {
                if (tries == TRIES) {
                    faults.put(sector.sectorNumber(), String.valueOf(e.getMessage()));
                    return;
                }
            } catch (SluiceException e) {
                if (tries == TRIES) {
                    throw new SluiceException(
                            "sector " + sector.sectorNumber() + " cannot be fetched: " + e.getMessage(), e);
                }
            }
        }
    }

    private byte[] fromAnyCopy(SectorChallenge sector, byte[] commR) throws InterruptedException {
        SluiceException failure = new UnreadableSectorException("the miner's index has no copy of it");
        for (String url : storage.locate(miner, sector)) {
            try {
                byte[] proof = storage.vanillaProof(url, miner, type.number(), sector, limits.read());
                check(proof, sector, commR, url);
                return proof;
            } catch (SluiceException e) {
                failure = failure instanceof UnreadableSectorException ? e : failure;
            }
        }
        throw failure;
    }

    /** A host checks the paths against its own files' root. It only copies comm_r from the request. */
    private void check(byte[] bytes, SectorChallenge sector, byte[] commR, String url) {
        CircuitId circuit = type.circuit();
        Bincode.requireLength(circuit, bytes, 0);
        if (SectorProof.readNumber(bytes) != sector.sectorNumber()) {
            throw new SluiceException(url + " answered with another sector's vanilla proof");
        }
        SectorProof proof;
        try {
            proof = SectorProof.read(circuit, bytes);
        } catch (SluiceException e) {
            throw new UnreadableSectorException("its files at " + url + " are damaged: " + e.getMessage());
        }
        if (!Arrays.equals(proof.commR().toBytes(), commR)
                || !Poseidon.hash(proof.commC(), proof.commRLast()).equals(proof.commR())) {
            throw new UnreadableSectorException("its files at " + url + " are not those of the chain's SealedCID");
        }
    }
}
