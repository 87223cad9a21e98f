package sluice.actors.scheduler;

import java.util.LinkedHashMap;
import java.util.Map;
import sluice.actors.model.Credits;
import sluice.actors.model.Peer;
import sluice.actors.model.WorkClass;

/** One life of a gateway, as the scheduler sees it. */
final class Client {
    final Peer peer;
    final Map<String, Wanted> jobs = new LinkedHashMap<>();
    long sequence;
    long heardAt;
    Credits credits = Credits.NONE;

    private final int[] claimed = new int[WorkClass.values().length];

    Client(Peer peer) {
        this.peer = peer;
    }

    void count(WorkClass work, int change) {
        claimed[work.ordinal()] += change;
    }

    boolean hasCredit(WorkClass work) {
        return claimed[work.ordinal()] < credits.of(work);
    }
}
