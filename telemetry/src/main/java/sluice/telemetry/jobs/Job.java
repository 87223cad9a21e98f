package sluice.telemetry.jobs;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import sluice.actors.attempts.AttemptRecord;
import sluice.actors.attempts.AttemptTimes;
import sluice.actors.attempts.Diagnosis;
import sluice.actors.attempts.PartitionProof;
import sluice.actors.model.AttemptId;
import sluice.actors.model.JobSpec;
import sluice.actors.model.Rank;
import sluice.actors.model.WorkClass;

/**
 * One job at one moment. Times are milliseconds, since 1970 for {@code acceptedAt}.
 *
 * @param digest of the request's content
 * @param miner unsigned, as is {@code sector}
 * @param totalMillis from its acceptance to its end, once it has ended
 * @param diagnosis null unless it failed
 */
public record Job(
        String id,
        String requestId,
        String digest,
        Kind kind,
        String circuit,
        int partitions,
        long miner,
        long sector,
        int priority,
        boolean market,
        long acceptedAt,
        State state,
        long totalMillis,
        String error,
        @Nullable Diagnosis diagnosis,
        List<PartitionProof> proofs,
        List<AttemptRecord> attempts,
        Map<AttemptId, AttemptTimes> attemptTimes) {
    /** As in circuit ids. */
    public enum Kind {
        POREP("PoRep", "porep-c2"),
        SNAP("SnapDeals", "snap-update"),
        WPOST("WindowPoSt", "window-post"),
        WINNING("WinningPoSt", "winning-post");

        public final String title;
        public final String cuzkName;

        Kind(String title, String cuzkName) {
            this.title = title;
            this.cuzkName = cuzkName;
        }

        public boolean post() {
            return this == WPOST || this == WINNING;
        }
    }

    public enum State {
        CHECKING,
        QUEUED,
        RUNNING,
        COMPLETED,
        FAILED,
        CANCELLED;

        public boolean ended() {
            return compareTo(COMPLETED) >= 0;
        }
    }

    public long endedAt() {
        return acceptedAt + totalMillis;
    }

    JobQuery.Cursor cursor() {
        return new JobQuery.Cursor(acceptedAt, id);
    }

    /** As text, since the numbers are unsigned. */
    List<String> faultySectors() {
        return diagnosis == null
                ? List.of()
                : diagnosis.faultySectors().stream().map(Long::toUnsignedString).toList();
    }

    JobSpec spec() {
        WorkClass work = switch (kind) {
            case WINNING -> WorkClass.WINNING;
            case WPOST -> WorkClass.WINDOW;
            case POREP, SNAP -> WorkClass.SEALING;
        };
        return new JobSpec(id, circuit, work, "", partitions, new Rank(market, priority), miner, acceptedAt);
    }
}
