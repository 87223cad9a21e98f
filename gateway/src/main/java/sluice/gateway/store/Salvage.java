package sluice.gateway.store;

import com.fasterxml.jackson.core.JsonProcessingException;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import sluice.gateway.store.JobStore.DamagedException;

/** Reads whatever can be read of a store's tables, and remembers the first damage that it met. */
final class Salvage {
    private final JobStore store;
    private @Nullable String damage;

    Salvage(JobStore store) {
        this.store = store;
    }

    /** A damaged page ends a scan, so the rows behind it are reached from the other end. A row may be read twice. */
    void scan(String table, JobStore.RowReader reader) throws IOException {
        for (String direction : List.of("ASC", "DESC")) {
            try {
                store.query("SELECT * FROM " + table + " ORDER BY rowid " + direction, row -> {
                    try {
                        reader.read(row);
                    } catch (DamagedException | JsonProcessingException | IllegalArgumentException e) {
                        note(e instanceof DamagedException ? e.getMessage() : "a row cannot be read");
                    }
                });
                return;
            } catch (DamagedException e) {
                note(e.getMessage());
            }
        }
    }

    /** Damage to an index would show only at some later write. */
    void checkStructure() throws IOException {
        try {
            store.query("PRAGMA integrity_check(1)", row -> {
                if (!row.getString(1).equals("ok")) {
                    note("its pages do not fit together");
                }
            });
        } catch (DamagedException e) {
            note(e.getMessage());
        }
    }

    void note(@Nullable String found) {
        damage = damage == null ? found : damage;
    }

    Optional<String> damage() {
        return Optional.ofNullable(damage);
    }
}
