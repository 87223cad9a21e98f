package sluice.telemetry.jobs;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sluice.actors.model.Stage;
import sluice.actors.protocol.Status.Running;
import sluice.filecoin.ProofKind;
import sluice.gateway.jobs.JobInfo;
import sluice.gateway.jobs.JobResult;
import sluice.gateway.jobs.JobView;

/**
 * A job as it is listed.
 *
 * @param miner as text, since it is unsigned and may exceed what JavaScript counts exactly
 * @param sector empty for PoSt
 * @param remedy what to do about a failure, or empty
 * @param waitingFor why a job that is unfinished has nothing under way, or empty
 * @param order its place in the list
 */
public record JobRow(
        String id,
        String requestId,
        String gateway,
        ProofKind kind,
        String circuit,
        String miner,
        String sector,
        State state,
        List<Cell> partitions,
        long acceptedAt,
        @Nullable Long endedAt,
        @Nullable Long expectedAt,
        String error,
        String remedy,
        String waitingFor,
        long order) {
    /** A caller chooses the request id, and an error may list thousands of sectors. */
    private static final int LONGEST_TEXT = 500;

    public enum State {
        CHECKING,
        QUEUED,
        RUNNING,
        COMPLETED,
        FAILED,
        CANCELLED;

        public static State of(JobView job) {
            return switch (job.state()) {
                case CHECKING -> CHECKING;
                case QUEUED -> QUEUED;
                case RUNNING -> RUNNING;
                case ENDED ->
                    switch (job.result().orElseThrow().outcome()) {
                        case COMPLETED -> COMPLETED;
                        case FAILED -> FAILED;
                        case CANCELLED -> CANCELLED;
                    };
            };
        }
    }

    /** One partition's state. The first six are in order of progress. */
    public enum Cell {
        PENDING,
        SYNTHESIZING,
        READY,
        PROVING,
        FINALIZING,
        DONE,
        FAILED,
        CANCELLED;

        static Cell of(Stage stage) {
            return switch (stage) {
                case RECORDING, RESERVING, RELEASING -> PENDING;
                case SYNTHESIZING -> SYNTHESIZING;
                case TRANSFERRING, READY -> READY;
                case PROVING -> PROVING;
                case FINALIZING, COMMITTING -> FINALIZING;
            };
        }
    }

    static JobRow of(JobView job, String gateway, List<Running> running, @Nullable Long expectedAt) {
        JobInfo info = job.info();
        return new JobRow(
                info.id(),
                shortened(info.requestId()),
                gateway,
                info.kind(),
                info.circuit(),
                Long.toUnsignedString(info.miner()),
                info.kind().isPost() ? "" : Long.toUnsignedString(info.sector()),
                State.of(job),
                cells(job, running),
                info.acceptedAt(),
                job.result().isPresent() ? Long.valueOf(endOf(job)) : null,
                expectedAt,
                shortened(job.result().map(JobResult::error).orElse("")),
                Remedy.of(job),
                "",
                JobQuery.Cursor.of(job).order());
    }

    /** When a job that has ended did so, in milliseconds since 1970. */
    public static long endOf(JobView job) {
        return job.info().acceptedAt() + job.result().orElseThrow().timings().totalMs();
    }

    public JobQuery.Cursor cursor() {
        return new JobQuery.Cursor(order, id);
    }

    /** Whether it has been checked, has partitions left, and none of them is under way. */
    public boolean waits() {
        return (state == State.QUEUED || state == State.RUNNING)
                && partitions.contains(Cell.PENDING)
                && partitions.stream().allMatch(cell -> cell == Cell.PENDING || cell == Cell.DONE);
    }

    public JobRow waiting(String reason, @Nullable Long finish) {
        return new JobRow(
                id,
                requestId,
                gateway,
                kind,
                circuit,
                miner,
                sector,
                state,
                partitions,
                acceptedAt,
                endedAt,
                finish,
                error,
                remedy,
                reason,
                order);
    }

    public static String shortened(String text) {
        return text.length() <= LONGEST_TEXT
                ? text
                : text.substring(0, text.offsetByCodePoints(LONGEST_TEXT + 1, -1)) + "…";
    }

    private static List<Cell> cells(JobView job, List<Running> running) {
        Cell rest = switch (State.of(job)) {
            case CHECKING, QUEUED, RUNNING -> Cell.PENDING;
            case COMPLETED -> Cell.DONE;
            case FAILED -> Cell.FAILED;
            case CANCELLED -> Cell.CANCELLED;
        };
        List<Cell> cells = new ArrayList<>(Collections.nCopies(job.info().partitions(), rest));
        for (Running open : running) {
            int partition = open.attempt().partition();
            cells.set(partition, Collections.max(List.of(cells.get(partition), Cell.of(open.stage()))));
        }
        job.proofs().forEach(proof -> cells.set(proof.partition(), Cell.DONE));
        return cells;
    }
}
