package sluice.cluster;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One node's part in choosing who founds the cluster. A candidate numbers its attempt with a ballot, and founds once a
 * majority is bound to that ballot. A node is bound to one ballot at a time, its own included, until it has joined or
 * the candidate says that the ballot is abandoned. Two majorities share a node, so however late, repeated or lost the
 * greetings are, only one ballot wins.
 *
 * <p>A candidate that dies would bind the others for ever, and no node can tell it from one that is slow. So a promise
 * also ends after a long silence, as the membership that it stands for would.
 */
final class Election {
    private record Promise(NodeAddress candidate, long ballot, long heardAt) {}

    private final NodeAddress self;
    private @Nullable Promise promise;
    private long lastBallot;
    private boolean won;

    Election(NodeAddress self) {
        this.self = self;
    }

    /** The ballot that this node is standing with, or 0. */
    long ballot() {
        return promisedTo(self);
    }

    /** The ballot of that candidate to which this node is bound, or 0. */
    long promisedTo(NodeAddress candidate) {
        return promise != null && promise.candidate.equals(candidate) ? promise.ballot : 0;
    }

    /** The other node that this one waits for. */
    Optional<NodeAddress> awaited() {
        return Optional.ofNullable(promise).map(Promise::candidate).filter(candidate -> !candidate.equals(self));
    }

    /** Becomes a candidate, unless it is bound already. Ballots are times, so that they tell the older of two clusters. */
    void stand(long wallClock) {
        if (promise == null) {
            lastBallot = Math.max(lastBallot + 1, wallClock);
            promise = new Promise(self, lastBallot, 0);
        }
    }

    /** From now on its ballot is never abandoned. */
    void win() {
        won = true;
    }

    boolean won() {
        return won;
    }

    /** Abandons its own ballot, unless that has won. */
    void withdraw() {
        if (ballot() != 0 && !won) {
            promise = null;
        }
    }

    /** Binds itself to a ballot if it is free. A candidate makes way for one with a lower address, so that one wins. */
    void consider(NodeAddress candidate, long ballot, long now) {
        if (candidate.compareTo(self) < 0) {
            withdraw();
        }
        if (promise == null) {
            promise = new Promise(candidate, ballot, now);
        }
    }

    /** A candidate has answered, and may have abandoned a ballot. */
    void hear(NodeAddress candidate, long abandoned, long now) {
        long bound = promisedTo(candidate);
        if (bound != 0) {
            promise = bound == abandoned ? null : new Promise(candidate, bound, now);
        }
    }

    void forgetIfSilentSince(long time) {
        if (promise != null && ballot() == 0 && promise.heardAt < time) {
            promise = null;
        }
    }

    /** Its cluster is a thing of the past, and so is what it promised towards it. */
    void reset() {
        promise = null;
        won = false;
    }
}
