package sluice.app.client;

import static org.assertj.core.api.Assertions.assertThat;
import static sluice.app.client.Proofs.assertProves;
import static sluice.app.client.RequestFlags.prove;
import static sluice.app.client.RequestFlags.submit;
import static sluice.app.client.RequestFlags.window;
import static sluice.app.client.ServerProcess.eventually;

import cuzk.v1.AwaitProofResponse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import sluice.filecoin.request.ProofRequest;

/** A node on a unix socket gets SIGKILL in mid-job, and is started again. */
@Timeout(600)
class CrashTest {
    private static final int PARTITIONS = 8;

    @TempDir
    Path folder;

    private ServerProcess start() throws Exception {
        return new ServerProcess(folder, "unix://" + folder.resolve("cuzk.sock"), "wpost-2k");
    }

    @Tag("slow")
    @Test
    void aKilledNodeFinishesItsJobWithoutProvingAnyPartitionTwice() throws Exception {
        ProofRequest request = window(1, PARTITIONS);
        String job;
        try (ServerProcess server = start()) {
            job = server.engine().submitProof(submit("wdpost-1", request)).getJobId();
            eventually(
                    () -> rows("SELECT item FROM records WHERE kind = 'PROOF'").size() >= 2);
            server.kill();
        }
        List<String> proofs = rows("SELECT value FROM records WHERE kind = 'PROOF'");
        String finished = String.join(",", rows("SELECT item FROM records WHERE kind = 'PROOF'"));
        String attemptsAtFinished =
                "SELECT item FROM records WHERE kind = 'ATTEMPT' AND value ->> '$.attempt.partition' IN (" + finished
                        + ")";
        List<String> attempts = rows(attemptsAtFinished);
        assertThat(proofs).hasSizeLessThan(PARTITIONS);

        try (ServerProcess server = start()) {
            AwaitProofResponse result = server.await(job);

            assertProves(result, request);
            assertThat(rows("SELECT value FROM records WHERE kind = 'PROOF'")).containsAll(proofs);
            assertThat(rows(attemptsAtFinished)).isEqualTo(attempts);
            assertThat(server.engine().prove(prove("wdpost-1", request)).getResult())
                    .isEqualTo(result);
            eventually(() -> folder.resolve("data/spool").toFile().list().length == 0);
        }
    }

    /** From a copy, since a running gateway holds the store's lock. */
    private List<String> rows(String sql) throws SQLException, IOException {
        Path copy = Files.createTempDirectory(folder, "copy");
        for (String file : List.of("jobs.db", "jobs.db-wal")) {
            Files.copy(folder.resolve("data").resolve(file), copy.resolve(file));
        }
        try (Connection db = DriverManager.getConnection("jdbc:sqlite:" + copy.resolve("jobs.db"));
                Statement statement = db.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            List<String> values = new ArrayList<>();
            while (rows.next()) {
                values.add(rows.getString(1));
            }
            return values;
        }
    }
}
