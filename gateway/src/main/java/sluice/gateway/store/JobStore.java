package sluice.gateway.store;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.sqlite.SQLiteConfig;
import sluice.actors.attempts.AttemptHistory;
import sluice.actors.attempts.AttemptRecord;
import sluice.actors.attempts.PartitionProof;
import sluice.gateway.Job;
import sluice.gateway.jobs.JobInfo;
import sluice.gateway.jobs.JobResult;
import sluice.groth16.SluiceException;

/**
 * Jobs, attempts, finished partitions and results, in one SQLite file. Each change has reached the disk when its method
 * returns. Nothing is looked up here while the service runs, so a row is a key and a record in JSON; changing one of
 * those records changes the schema, and needs a new {@link #SCHEMA_VERSION}.
 */
public final class JobStore implements AutoCloseable {
    public static final int SCHEMA_VERSION = 2;
    private static final String SCHEMA = """
            BEGIN;
            CREATE TABLE jobs (id TEXT PRIMARY KEY, info TEXT NOT NULL, result TEXT);
            CREATE TABLE attempts (
                job TEXT NOT NULL REFERENCES jobs ON DELETE CASCADE,
                part INTEGER NOT NULL, number INTEGER NOT NULL, record TEXT NOT NULL,
                PRIMARY KEY (job, part, number));
            CREATE TABLE proofs (
                job TEXT NOT NULL REFERENCES jobs ON DELETE CASCADE,
                part INTEGER NOT NULL, record TEXT NOT NULL,
                PRIMARY KEY (job, part));
            PRAGMA user_version = %d;
            COMMIT;
            """.formatted(SCHEMA_VERSION);
    private static final ObjectMapper JSON = new ObjectMapper();

    public record StoredJob(JobInfo info, AttemptHistory history, Optional<JobResult> result) {
        public Job toJob() {
            var job = new Job(info, history);
            result.ifPresent(job::end);
            return job;
        }
    }

    private final Path file;
    private final Connection db;

    public JobStore(Path file) {
        this.file = file;
        var config = new SQLiteConfig();
        config.setJournalMode(SQLiteConfig.JournalMode.WAL);
        config.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
        config.enforceForeignKeys(true);
        try {
            db = config.createConnection("jdbc:sqlite:" + file.toUri());
        } catch (SQLException e) {
            throw unreadable(e);
        }
        try {
            prepareSchema();
        } catch (SluiceException e) {
            close();
            throw e;
        }
    }

    private void prepareSchema() {
        int version = query("PRAGMA user_version", row -> row.getInt(1)).getFirst();
        if (version == 0) {
            try (Statement statement = db.createStatement()) {
                statement.executeUpdate(SCHEMA);
            } catch (SQLException e) {
                throw unreadable(e);
            }
        } else if (version != SCHEMA_VERSION) {
            throw new SluiceException(
                    file + " has schema version " + version + ", and this Sluice reads version " + SCHEMA_VERSION);
        }
    }

    public void add(JobInfo job) throws IOException {
        update("INSERT INTO jobs (id, info) VALUES (?, ?)", job.id(), JSON.writeValueAsString(job));
    }

    /** Adds or replaces an attempt. One whose job is not stored is ignored. */
    public void record(AttemptRecord record) throws IOException {
        update(
                "INSERT INTO attempts SELECT id, ?, ?, ? FROM jobs WHERE id = ?"
                        + " ON CONFLICT DO UPDATE SET record = excluded.record",
                record.attempt().partition(),
                record.attempt().number(),
                JSON.writeValueAsString(record),
                record.attempt().job());
    }

    /** The first proof of a partition stays. */
    public void commit(String job, PartitionProof proof) throws IOException {
        update(
                "INSERT OR IGNORE INTO proofs SELECT id, ?, ? FROM jobs WHERE id = ?",
                proof.partition(),
                JSON.writeValueAsString(proof),
                job);
    }

    /** Stores a result, and with it the job if that was only in memory until now. */
    public void end(JobInfo job, JobResult result) throws IOException {
        update(
                "INSERT INTO jobs VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET result = excluded.result",
                job.id(),
                JSON.writeValueAsString(job),
                JSON.writeValueAsString(result));
    }

    public void remove(String job) throws IOException {
        update("DELETE FROM jobs WHERE id = ?", job);
    }

    /** Every job, oldest first. */
    public List<StoredJob> load() {
        return query("SELECT id, info, result FROM jobs ORDER BY rowid", row -> {
            String result = row.getString("result");
            return new StoredJob(
                    JSON.readValue(row.getString("info"), JobInfo.class),
                    history(row.getString("id")),
                    result == null ? Optional.empty() : Optional.of(JSON.readValue(result, JobResult.class)));
        });
    }

    private AttemptHistory history(String job) {
        return new AttemptHistory(
                query(
                        "SELECT record FROM proofs WHERE job = ? ORDER BY part",
                        row -> JSON.readValue(row.getString(1), PartitionProof.class),
                        job),
                query(
                        "SELECT record FROM attempts WHERE job = ? ORDER BY rowid",
                        row -> JSON.readValue(row.getString(1), AttemptRecord.class),
                        job));
    }

    private interface RowReader<T> {
        T read(ResultSet row) throws SQLException, JsonProcessingException;
    }

    private synchronized <T> List<T> query(String sql, RowReader<T> reader, Object... values) {
        try (PreparedStatement statement = db.prepareStatement(sql);
                ResultSet rows = bind(statement, values).executeQuery()) {
            List<T> all = new ArrayList<>();
            while (rows.next()) {
                all.add(reader.read(rows));
            }
            return all;
        } catch (SQLException | JsonProcessingException e) {
            throw unreadable(e);
        }
    }

    private synchronized void update(String sql, Object... values) throws IOException {
        try (PreparedStatement statement = db.prepareStatement(sql)) {
            bind(statement, values).executeUpdate();
        } catch (SQLException e) {
            throw new IOException(file + ": " + e.getMessage(), e);
        }
    }

    private static PreparedStatement bind(PreparedStatement statement, Object... values) throws SQLException {
        for (int i = 0; i < values.length; i++) {
            statement.setObject(i + 1, values[i]);
        }
        return statement;
    }

    private SluiceException unreadable(Exception cause) {
        String reason = String.valueOf(cause.getMessage()).lines().findFirst().orElse("");
        return new SluiceException("cannot use the job store " + file + ": " + reason, cause);
    }

    @Override
    public synchronized void close() {
        try {
            db.close();
        } catch (SQLException e) {
            throw unreadable(e);
        }
    }
}
