package sluice.gateway.store;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import sluice.actors.attempts.AttemptRecord;
import sluice.actors.attempts.PartitionProof;
import sluice.gateway.jobs.JobInfo;
import sluice.gateway.jobs.JobResult;
import sluice.gateway.store.JobStore.DamagedException;
import sluice.groth16.prover.Proof;

/** Reads a store of version 2, which had a table each for jobs, attempts and proofs, and no checksums. */
final class VersionTwo {
    static final int VERSION = 2;

    private VersionTwo() {}

    /** @param keyIds the id of each circuit's key, if it has one now */
    static List<Row> read(Salvage old, Function<String, Optional<String>> keyIds) throws IOException {
        List<Row> rows = new ArrayList<>();
        Map<String, List<PartitionProof>> proofs = new HashMap<>();
        old.scan("attempts", row -> rows.add(Row.of(Row.JSON.readValue(row.getString("record"), AttemptRecord.class))));
        old.scan("proofs", row -> {
            PartitionProof proof = Row.JSON.readValue(row.getString("record"), PartitionProof.class);
            proofs.computeIfAbsent(row.getString("job"), _ -> new ArrayList<>()).add(proof);
            rows.add(Row.of(row.getString("job"), proof));
        });
        old.scan("jobs", row -> {
            JobInfo info = info(Row.JSON.readValue(row.getString("info"), ObjectNode.class));
            rows.add(Row.of(info));
            if (row.getString("result") != null) {
                JobResult result = Row.JSON.readValue(row.getString("result"), JobResult.class);
                if (result.outcome() == JobResult.Outcome.COMPLETED) {
                    requireAgreement(info, result.proof(), proofs.getOrDefault(info.id(), List.of()));
                    keyIds.apply(info.circuit()).ifPresent(key -> rows.add(new Row(info.id(), Row.Kind.KEY, "", key)));
                }
                rows.add(Row.of(result));
            }
        });
        return rows;
    }

    /** Version 2 told a Snark Market job by its request's name, and ordered jobs by the clock. */
    private static JobInfo info(ObjectNode stored) throws IOException {
        stored.put("market", stored.path("requestId").asText().startsWith("ps-"));
        stored.set("order", stored.path("acceptedAt"));
        return Row.JSON.treeToValue(stored, JobInfo.class);
    }

    /** Its proofs cannot be verified again, but all except WinningPoSt's were stored twice. */
    private static void requireAgreement(JobInfo info, byte[] whole, List<PartitionProof> parts) throws IOException {
        if (whole.length != info.partitions() * Proof.BYTES
                || parts.stream().anyMatch(part -> !Arrays.equals(part.proof(), partition(whole, part.partition())))) {
            throw new DamagedException("the two copies of a proof differ");
        }
    }

    private static byte[] partition(byte[] whole, int index) {
        int start = Math.clamp((long) index * Proof.BYTES, 0, whole.length);
        return Arrays.copyOfRange(whole, start, start + Proof.BYTES);
    }
}
