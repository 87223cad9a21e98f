package sluice.gateway.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sluice.actors.attempts.AttemptRecord;
import sluice.actors.attempts.Diagnosis;
import sluice.actors.attempts.PartitionProof;
import sluice.actors.model.AttemptId;
import sluice.actors.model.Ending;
import sluice.actors.model.StageTimes;
import sluice.filecoin.ProofKind;
import sluice.gateway.jobs.JobInfo;
import sluice.gateway.jobs.JobResult;
import sluice.gateway.jobs.Priority;
import sluice.gateway.jobs.Timings;
import sluice.groth16.prover.Checkpoint.Phase;

/** Rows are Java records as JSON, so a rename changes the schema unnoticed. If this fails, raise the schema's version. */
class JobStoreTest {
    @Test
    void theRowsOfVersionTwo(@TempDir Path folder) throws Exception {
        Path file = folder.resolve("jobs.db");
        var job = new JobInfo("j", "r", "d", ProofKind.WINDOW_POST, "wpost-2k", 1, 2, 3, Priority.HIGH, true, 4, 5);
        var diagnosis = new Diagnosis(Diagnosis.Cause.FAULTY_SECTORS, List.of(7L));
        try (var store = new JobStore(file)) {
            store.add(job);
            store.record(new AttemptRecord(new AttemptId("j", 0, 1), "g", "s", Ending.GPU_LOST, "why"));
            store.commit(
                    "j",
                    new PartitionProof(
                            0, new byte[3], "g", "s", new StageTimes(1, 2, 3, 4, 5, Map.of(Phase.ROWS, 6L), 7)));
            store.end(job, new JobResult("j", JobResult.Outcome.FAILED, new byte[0], "e", diagnosis, Timings.NONE));
        }

        assertThat(select(file, "PRAGMA user_version")).isEqualTo("2");
        assertThat(select(file, "SELECT info FROM jobs")).isEqualToIgnoringNewLines("""
                {"id":"j","requestId":"r","digest":"d","kind":"WINDOW_POST","circuit":"wpost-2k","partitions":1,
                "miner":2,"sector":3,"priority":"HIGH","blinded":true,"spoolBytes":4,"acceptedAt":5}""");
        assertThat(select(file, "SELECT result FROM jobs")).isEqualToIgnoringNewLines("""
                {"jobId":"j","outcome":"FAILED","proof":"","error":"e",
                "diagnosis":{"cause":"FAULTY_SECTORS","faultySectors":[7]},
                "timings":{"checkMs":0,"queueMs":0,"loadMs":0,"synthesisMs":0,"proveMs":0,"finalizeMs":0,"totalMs":0}}""");
        assertThat(select(file, "SELECT record FROM attempts")).isEqualTo("""
                {"attempt":{"job":"j","partition":0,"number":1},"gpu":"g","synth":"s","ending":"GPU_LOST","reason":"why"}""");
        assertThat(select(file, "SELECT record FROM proofs")).isEqualToIgnoringNewLines("""
                {"partition":0,"proof":"AAAA","gpu":"g","synth":"s",
                "times":{"queue":1,"load":2,"synthesis":3,"transfer":4,"gpu":5,"phases":{"ROWS":6},"finish":7}}""");
    }

    private static String select(Path file, String sql) throws SQLException {
        try (Connection db = DriverManager.getConnection("jdbc:sqlite:" + file);
                Statement statement = db.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            assertThat(rows.next()).isTrue();
            return rows.getString(1);
        }
    }
}
