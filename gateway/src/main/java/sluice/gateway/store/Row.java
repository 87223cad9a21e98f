package sluice.gateway.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.hash.Hashing;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;
import sluice.actors.attempts.AttemptRecord;
import sluice.actors.attempts.PartitionProof;
import sluice.actors.model.AttemptId;
import sluice.filecoin.statement.Statement;
import sluice.gateway.jobs.JobInfo;
import sluice.gateway.jobs.JobResult;
import sluice.gateway.jobs.Usage;

/**
 * One fact about one job, or one total of usage. Most are a Java record as JSON, so a change to one of those records needs a new {@link
 * JobStore#VERSION}.
 *
 * @param item tells apart the rows of one job and kind
 * @param value null deletes the row
 */
public record Row(
        String job, Kind kind, String item, @Nullable String value) {
    static final ObjectMapper JSON = new ObjectMapper();

    public enum Kind {
        /** Deleting this row deletes all of its job's. */
        INFO,
        ATTEMPT,
        PROOF,
        RESULT,
        /** What a completed job proved, so that its proof can be verified again. */
        STATEMENT,
        /** In place of the statement that version 2 did not keep: the key that was in force at the migration. */
        KEY,
        /** An answer that has not been delivered. The item is its address. */
        OWED,
        /** A total of no one job. Its job is the day, and its item the miner and the kind. */
        USAGE
    }

    public static Row of(JobInfo info) {
        return new Row(info.id(), Kind.INFO, "", json(info));
    }

    public static Row of(AttemptRecord record) {
        AttemptId id = record.attempt();
        return new Row(id.job(), Kind.ATTEMPT, id.partition() + "#" + id.number(), json(record));
    }

    public static Row of(String job, PartitionProof proof) {
        return new Row(job, Kind.PROOF, Integer.toString(proof.partition()), json(proof));
    }

    public static Row of(JobResult result) {
        return new Row(result.jobId(), Kind.RESULT, "", json(result));
    }

    public static Row of(String job, Statement statement) {
        return new Row(job, Kind.STATEMENT, "", statement.toJson());
    }

    public static Row of(Usage usage) {
        return new Row(usage.day(), Kind.USAGE, usage.miner() + "/" + usage.kind(), json(usage));
    }

    public static Row owed(String job, String address) {
        return new Row(job, Kind.OWED, address, "");
    }

    public Row deleted() {
        return new Row(job, kind, item, null);
    }

    /** SQLite has no checksums of its own. */
    long checksum() {
        String whole = String.join("\0", job, kind.name(), item, value);
        return Hashing.crc32c().hashString(whole, UTF_8).padToLong();
    }

    <T> T as(Class<T> type) throws JsonProcessingException {
        return JSON.readValue(value, type);
    }

    private static String json(Object record) {
        try {
            return JSON.writeValueAsString(record);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }
}
