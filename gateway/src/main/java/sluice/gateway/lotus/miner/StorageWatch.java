package sluice.gateway.lotus.miner;

import java.util.List;
import java.util.Optional;
import sluice.gateway.lotus.miner.MinerStorage.Store;

/**
 * Finds out, before a PoSt needs it, whether the miner has storage that it can reach and this machine cannot. Storage that
 * is down for both does not count: the miner leaves its sectors out, and would do no better alone. One thread looks.
 */
public final class StorageWatch {
    private static final int LOOKS_PER_LISTING = 20;

    private final MinerStorage storage;
    private List<Store> stores = List.of();
    private int looks;
    private volatile Optional<String> obstacle = Optional.of("the miner's storage has yet to be reached");

    public StorageWatch(MinerStorage storage) {
        this.storage = storage;
    }

    public Optional<String> obstacle() {
        return obstacle;
    }

    /** It throws if the miner cannot be asked, and the last finding then stands. */
    public void look() throws InterruptedException {
        if (obstacle.isPresent() || ++looks % LOOKS_PER_LISTING == 0) {
            stores = storage.stores();
        }
        for (Store store : stores) {
            Optional<String> why = whyUnreachable(store);
            if (why.isPresent() && storage.minerReaches(store)) {
                obstacle = Optional.of("storage " + store.id() + " cannot be reached from here: " + why.get());
                return;
            }
        }
        obstacle = Optional.empty();
    }

    private Optional<String> whyUnreachable(Store store) throws InterruptedException {
        Optional<String> why = Optional.of("it has no URL");
        for (String url : store.urls()) {
            why = storage.probe(store, url);
            if (why.isEmpty()) {
                break;
            }
        }
        return why;
    }
}
