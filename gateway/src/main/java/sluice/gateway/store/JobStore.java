package sluice.gateway.store;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteErrorCode;
import sluice.groth16.SluiceException;

/** A SQLite file of {@link Row}s, each with a checksum. A change has reached the disk when its method returns. */
public final class JobStore implements Closeable {
    public static final int VERSION = 3;

    /** The file's content is at fault, and not the disk or the permissions. */
    static final class DamagedException extends IOException {
        private static final long serialVersionUID = 1L;

        DamagedException(String message) {
            super(message);
        }
    }

    interface RowReader {
        void read(ResultSet row) throws SQLException, IOException;
    }

    private static final Set<Integer> DAMAGE = Set.of(
            SQLiteErrorCode.SQLITE_ERROR.code, SQLiteErrorCode.SQLITE_CORRUPT.code, SQLiteErrorCode.SQLITE_NOTADB.code);

    private final Path file;
    private final Connection db;

    JobStore(Path file) throws IOException {
        this.file = file;
        try {
            db = new SQLiteConfig().createConnection("jdbc:sqlite:" + file.toUri());
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    /** 0 for a new file. This comes first. */
    int open() throws IOException {
        // With the lock, the log needs no shared-memory file, which could not be made on a full disk.
        execute("PRAGMA locking_mode = EXCLUSIVE");
        int[] version = {0};
        query("PRAGMA user_version", row -> version[0] = row.getInt(1));
        if (version[0] > VERSION || (version[0] != 0 && version[0] < VersionTwo.VERSION)) {
            throw new SluiceException("%s has schema version %d, and this Sluice reads versions %d to %d"
                    .formatted(file, version[0], VersionTwo.VERSION, VERSION));
        }
        execute("PRAGMA journal_mode = WAL");
        execute("PRAGMA synchronous = FULL");
        return version[0];
    }

    void create() throws IOException {
        execute("CREATE TABLE records (job TEXT NOT NULL, kind TEXT NOT NULL, item TEXT NOT NULL,"
                + " crc INTEGER NOT NULL, value TEXT NOT NULL, PRIMARY KEY (job, kind, item))");
        execute("PRAGMA user_version = " + VERSION);
    }

    /** All of them or none. */
    synchronized void write(List<Row> rows) throws IOException {
        execute("BEGIN");
        try {
            for (Row row : rows) {
                put(row);
            }
            execute("COMMIT");
        } catch (IOException e) {
            try {
                execute("ROLLBACK");
            } catch (IOException rolledBackAlready) {
                e.addSuppressed(rolledBackAlready);
            }
            throw e;
        }
    }

    /** The value of a job's one row of a kind. */
    Optional<String> read(String job, Row.Kind kind) throws IOException {
        Row[] found = {null};
        query("SELECT * FROM records WHERE job = ? AND kind = ?", row -> found[0] = checked(row), job, kind.name());
        return Optional.ofNullable(found[0]).map(Row::value);
    }

    static Row checked(ResultSet stored) throws SQLException, DamagedException {
        try {
            var row = new Row(
                    stored.getString("job"),
                    Row.Kind.valueOf(String.valueOf(stored.getString("kind"))),
                    stored.getString("item"),
                    stored.getString("value"));
            if (row.checksum() == stored.getLong("crc")) {
                return row;
            }
        } catch (IllegalArgumentException _) {
            // Its kind is damaged.
        }
        throw new DamagedException("a row does not match its checksum");
    }

    synchronized void query(String sql, RowReader reader, Object... values) throws IOException {
        try (PreparedStatement statement = db.prepareStatement(sql)) {
            for (int i = 0; i < values.length; i++) {
                statement.setObject(i + 1, values[i]);
            }
            if (statement.execute()) {
                ResultSet rows = statement.getResultSet();
                while (rows.next()) {
                    reader.read(rows);
                }
            }
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    @Override
    public synchronized void close() throws IOException {
        try {
            db.close();
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    private void put(Row row) throws IOException {
        String value = row.value();
        if (value != null) {
            execute(
                    "INSERT INTO records VALUES (?, ?, ?, ?, ?)"
                            + " ON CONFLICT DO UPDATE SET crc = excluded.crc, value = excluded.value",
                    row.job(),
                    row.kind().name(),
                    row.item(),
                    row.checksum(),
                    value);
        } else if (row.kind() == Row.Kind.INFO) {
            execute("DELETE FROM records WHERE job = ?", row.job());
        } else {
            execute(
                    "DELETE FROM records WHERE job = ? AND kind = ? AND item = ?",
                    row.job(),
                    row.kind().name(),
                    row.item());
        }
    }

    private void execute(String sql, Object... values) throws IOException {
        query(sql, _ -> {}, values);
    }

    private IOException failure(SQLException cause) {
        String reason = String.valueOf(cause.getMessage()).lines().findFirst().orElse("");
        return DAMAGE.contains(cause.getErrorCode() & 0xff)
                ? new DamagedException(reason)
                : new IOException(file + ": " + reason, cause);
    }
}
