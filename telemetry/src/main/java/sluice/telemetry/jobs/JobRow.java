package sluice.telemetry.jobs;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sluice.actors.model.Stage;
import sluice.actors.protocol.Status.Running;

/**
 * A job as it is listed.
 *
 * @param miner as text, since it is unsigned and may exceed what JavaScript counts exactly
 * @param sector empty for PoSt
 * @param remedy what to do about a failure, or empty
 */
public record JobRow(
        String id,
        String requestId,
        String gateway,
        Job.Kind kind,
        String circuit,
        String miner,
        String sector,
        Job.State state,
        List<Cell> partitions,
        long acceptedAt,
        @Nullable Long endedAt,
        @Nullable Long expectedAt,
        String error,
        String remedy) {
    /** A caller chooses the request id, and an error may list thousands of sectors. */
    private static final int LONGEST_TEXT = 500;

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

    static JobRow of(Job job, String gateway, List<Running> running, @Nullable Long expectedAt) {
        return new JobRow(
                job.id(),
                shortened(job.requestId()),
                gateway,
                job.kind(),
                job.circuit(),
                Long.toUnsignedString(job.miner()),
                job.kind().post() ? "" : Long.toUnsignedString(job.sector()),
                job.state(),
                cells(job, running),
                job.acceptedAt(),
                job.state().ended() ? Long.valueOf(job.endedAt()) : null,
                expectedAt,
                shortened(job.error()),
                Remedy.of(job));
    }

    public JobQuery.Cursor cursor() {
        return new JobQuery.Cursor(acceptedAt, id);
    }

    static String shortened(String text) {
        return text.length() <= LONGEST_TEXT
                ? text
                : text.substring(0, text.offsetByCodePoints(LONGEST_TEXT + 1, -1)) + "…";
    }

    private static List<Cell> cells(Job job, List<Running> running) {
        Cell rest = switch (job.state()) {
            case CHECKING, QUEUED, RUNNING -> Cell.PENDING;
            case COMPLETED -> Cell.DONE;
            case FAILED -> Cell.FAILED;
            case CANCELLED -> Cell.CANCELLED;
        };
        List<Cell> cells = new ArrayList<>(Collections.nCopies(job.partitions(), rest));
        for (Running open : running) {
            int partition = open.attempt().partition();
            cells.set(partition, Collections.max(List.of(cells.get(partition), Cell.of(open.stage()))));
        }
        job.proofs().forEach(proof -> cells.set(proof.partition(), Cell.DONE));
        return cells;
    }
}
