package sluice.gateway.upstream;

import io.grpc.Context;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import sluice.filecoin.MinerId;
import sluice.filecoin.ProofKind;
import sluice.gateway.jobs.Submission;

/**
 * All that is remembered of a request once its bytes have been let go.
 *
 * @param id the caller's, fit to be shown. It is not unique, so nothing is looked up by it
 * @param context is cancelled when the caller has its answer or has gone
 */
record Call(ProofKind kind, String miner, String id, Route route, Context context) {
    static Call of(Submission submission, Route route, Context context) {
        return new Call(
                submission.request().kind(),
                MinerId.address(submission.request().minerId()),
                Outcome.oneLine(submission.requestId()),
                route,
                context);
    }

    /** How much longer the caller will wait, if it has said. */
    Optional<Duration> timeLeft() {
        return Optional.ofNullable(context.getDeadline())
                .map(deadline -> Duration.ofMillis(deadline.timeRemaining(TimeUnit.MILLISECONDS)));
    }

    /** Runs the action now, if it has ended already. */
    void whenEnded(Runnable action) {
        context.addListener(_ -> action.run(), Runnable::run);
    }

    @Override
    public String toString() {
        return kind.title() + " of " + miner + " (request " + id + ")";
    }
}
