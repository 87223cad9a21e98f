package sluice.actors.protocol;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import sluice.actors.model.Epoch;
import sluice.actors.model.Peer;

/** A state machine's identity, outbox and epoch: what it needs to speak, and all that changes when it joins again. */
public final class Sender {
    private @Nullable Peer self;
    private @Nullable Outbox outbox;
    private Epoch epoch = Epoch.NONE;
    private long sequence;

    public void join(Peer newSelf, Outbox newOutbox) {
        self = newSelf;
        outbox = newOutbox;
    }

    public Peer self() {
        return requireNonNull(self, "the state machine has not joined");
    }

    public Outbox out() {
        return requireNonNull(outbox, "the state machine has not joined");
    }

    /** The highest that it has heard of. */
    public Epoch epoch() {
        return epoch;
    }

    /** Takes note of an epoch, and returns whether it is news. */
    public boolean learn(Epoch heard) {
        boolean news = heard.after(epoch);
        if (news) {
            epoch = heard;
        }
        return news;
    }

    public long nextSequence() {
        return ++sequence;
    }
}
