package sluice.app.node;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import cuzk.v1.AwaitProofRequest;
import cuzk.v1.AwaitProofResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import sluice.app.Cli;
import sluice.app.client.Proofs;
import sluice.app.client.RequestFlags;
import sluice.filecoin.request.ProofRequest;
import sluice.gateway.cuzk.EngineClient;

/**
 * Two synthesis nodes, a gateway and two CPU-backed GPU nodes, each a JVM, over mutual TLS. The first three may
 * coordinate, and {@link #synth1} does at first.
 */
final class FiveNodes implements AutoCloseable {
    private static final int PORT = 19822;
    private static final List<String> NAMES = List.of("synth1", "synth2", "gateway", "gpu1", "gpu2");

    /** Gives the command that runs its arguments on the host with this last byte of its address. */
    interface Hosts {
        List<String> launcher(int host) throws Exception;
    }

    interface Step {
        void run() throws Exception;
    }

    record Job(String id, ProofRequest request) {}

    final NodeProcess synth1;
    final NodeProcess synth2;
    final NodeProcess gateway;
    final NodeProcess gpu1;
    final NodeProcess gpu2;
    /** In order of address. */
    final List<NodeProcess> all = new ArrayList<>();

    private int workers;
    private long seeds;

    /**
     * @param subnet an address without its last byte
     * @param synth2Roles for a second gateway, where a test needs one
     */
    FiveNodes(Path folder, String subnet, Hosts hosts, String synth2Roles, String... flags) throws Exception {
        Cli.run("cluster", "init", "--dir", folder.resolve("tls"), NAMES).succeeds();
        List<String> roles = List.of("synth,coordinator", synth2Roles, "gateway,coordinator", "gpu", "gpu");
        for (int host = 1; host <= NAMES.size(); host++) {
            String name = NAMES.get(host - 1);
            all.add(new NodeProcess(
                    folder.resolve(name),
                    hosts.launcher(host),
                    "--roles=" + roles.get(host - 1),
                    "--bind=" + subnet + host + ":" + PORT,
                    "--join=%1$s1:%2$d,%1$s2:%2$d,%1$s3:%2$d".formatted(subnet, PORT),
                    "--certificate=" + folder.resolve("tls/" + name + ".pem"),
                    "--set=cluster.chunk-size=4KiB",
                    "--set=cluster.winning-hedge=false",
                    "--set=gpu.window-slots=1",
                    List.of(flags)));
        }
        synth1 = all.get(0);
        synth2 = all.get(1);
        gateway = all.get(2);
        gpu1 = all.get(3);
        gpu2 = all.get(4);
    }

    /** @param workerCount how many workers the nodes have between them */
    void start(int workerCount) throws Exception {
        workers = workerCount;
        for (NodeProcess node : all) {
            node.start();
        }
        for (NodeProcess node : all) {
            node.awaitReady();
        }
        awaitIdle();
    }

    int hostOf(NodeProcess node) {
        return all.indexOf(node) + 1;
    }

    /** The node on which the Coordinator runs now. */
    NodeProcess coordinator() throws Exception {
        awaitIdle();
        return all.get(
                NAMES.indexOf(gateway.status().get("coordinator").asText().replaceFirst("/.*", "")));
    }

    /** Until all five are members, and hold nothing. */
    void awaitIdle() throws Exception {
        gateway.awaitIdle(workers);
    }

    Job submit(int partitions) {
        return submit(RequestFlags.window(++seeds, partitions));
    }

    Job submit(ProofRequest request) {
        try (EngineClient client = gateway.connect()) {
            return new Job(
                    client.call(engine -> engine.submitProof(RequestFlags.submit("", request)))
                            .getJobId(),
                    request);
        }
    }

    AwaitProofResponse assertProved(Job job) {
        try (EngineClient client = gateway.connect()) {
            AwaitProofResponse result = client.call(engine -> engine.awaitProof(
                    AwaitProofRequest.newBuilder().setJobId(job.id()).build()));
            Proofs.assertProves(result, job.request());
            return result;
        }
    }

    /** Submits a job, and returns once this worker is in the middle of it: proving, or sending a witness. */
    Job catchAtWork(NodeProcess node) throws Exception {
        boolean proves = node == gpu1 || node == gpu2;
        List<NodeProcess> pair = proves ? List.of(gpu1, gpu2) : List.of(synth1, synth2);
        pair.forEach(NodeProcess::release);
        // Its twin is held too, or else that might take the whole job.
        pair.forEach(twin -> (proves ? Trigger.HOLD_PROOF : Trigger.HOLD_CHUNKS).set(twin.folder));
        Job job = submit(2);
        node.await("it to be at work", () -> Trigger.HOLDING.isSet(node.folder));
        pair.stream().filter(twin -> twin != node).forEach(NodeProcess::release);
        return job;
    }

    /** Both GPU nodes prove partitions of one job, whose witnesses cross in several chunks, one of them damaged. */
    void provesAcrossBothGpusAndADamagedChunk(int partitions) throws Exception {
        List.of(synth1, synth2).forEach(node -> Trigger.CORRUPT_CHUNK.set(node.folder));

        assertProved(submit(partitions));

        awaitIdle();
        JsonNode status = gateway.status();
        for (String gpu : List.of("gpu1", "gpu2")) {
            assertThat(named(status.get("workers"), gpu + "/cpu").get("done").asInt())
                    .as(gpu)
                    .isPositive();
            assertThat(named(status.get("transfers"), gpu + "/courier")
                            .get("bytes_received")
                            .asLong())
                    .isGreaterThan(3 * (4 << 10));
        }
        assertThat(status.findValues("corrupt_chunks")).anyMatch(count -> count.asInt() > 0);
    }

    /** The job that a node was working on is proved while that node is out, and the node then comes back. */
    void survives(NodeProcess node, Step fault, Step repair) throws Exception {
        Job job = catchAtWork(node);
        fault.run();
        node.release();

        assertProved(job);
        awaitOneDowned(gateway);
        repair.run();
        awaitIdle();
    }

    void awaitOneDowned(NodeProcess witness) throws Exception {
        witness.await("a node to be downed", () -> witness.status().get("nodes").size() == all.size() - 1);
    }

    @Override
    public void close() {
        all.forEach(NodeProcess::close);
    }

    private static JsonNode named(JsonNode list, String name) {
        return list.valueStream()
                .filter(item -> item.get("name").asText().equals(name))
                .findAny()
                .orElseThrow();
    }
}
