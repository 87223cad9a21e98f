package sluice.gateway.lotus;

import com.google.common.io.BaseEncoding;
import com.google.common.net.HostAndPort;
import com.google.common.primitives.Bytes;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import sluice.actors.attempts.PartitionProof;
import sluice.actors.model.StageTimes;
import sluice.actors.model.WorkClass;
import sluice.filecoin.ProofKind;
import sluice.gateway.GatewaySettings;
import sluice.gateway.IdleGateway;
import sluice.gateway.intake.Access;
import sluice.gateway.intake.Intake;
import sluice.gateway.store.DataFolder;
import sluice.gateway.store.Journal;
import sluice.gateway.store.Row;
import sluice.params.ParameterStore;

/** A Lotus worker on a real gateway that has no provers. A test says what could be proved, and supplies any proof. */
final class WorkerRig implements AutoCloseable {
    static final Path VECTORS = Path.of(System.getProperty("sluice.root"), "conformance/vectors");
    static final Duration POLL = Duration.ofMillis(50);

    final Map<ProofKind, String> unprovable = new ConcurrentHashMap<>();
    final LotusSettings settings;
    GatewaySettings jobs;
    Pace pace = new Pace(POLL, POLL, Duration.ofHours(1), Duration.ofHours(1));
    List<String> networks = List.of();
    Duration receiveTimeout = Duration.ofMinutes(2);
    IdleGateway gateway;
    Intake intake;
    LotusWorker worker;

    WorkerRig(Path folder, Set<LotusTask> tasks, Duration readTimeout, StandInMiner... miners) throws IOException {
        jobs = withSpool(folder, 1L << 30);
        settings = new LotusSettings(
                HostAndPort.fromParts("127.0.0.1", freePort()),
                Optional.empty(),
                Stream.of(miners)
                        .map(miner -> new LotusSettings.Miner(miner.api(), tasks))
                        .toList(),
                16,
                8,
                readTimeout);
    }

    static GatewaySettings withSpool(Path folder, long bytes) {
        return new GatewaySettings(Optional.of(folder), bytes, 0, Duration.ofHours(1), Duration.ofHours(1), 1);
    }

    static int freePort() throws IOException {
        try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    static Map<String, String> sealedCid(byte[] commR) {
        return cid("0182e20381e80220", commR);
    }

    static Map<String, String> cid(String prefix, byte[] commitment) {
        byte[] bytes = Bytes.concat(HexFormat.of().parseHex(prefix), commitment);
        return Map.of("/", "b" + BaseEncoding.base32().lowerCase().omitPadding().encode(bytes));
    }

    /** The proof that the official crates made of one of the committed requests. */
    static byte[] officialProof(String request) throws IOException {
        return Files.readAllBytes(VECTORS.resolve("requests").resolve(request).resolve("unblinded.proof"));
    }

    WorkerRig start() throws IOException {
        gateway = IdleGateway.open(jobs, new ParameterStore(VECTORS.resolve("params"), true));
        intake = new Intake(
                new Access(networks, Optional.empty()),
                1 << 20,
                receiveTimeout,
                gateway.service().metrics().registry());
        worker = new LotusWorker(
                settings,
                intake,
                gateway.service(),
                circuit -> Optional.ofNullable(unprovable.get(circuit.kind())),
                pace);
        return this;
    }

    /** Stops, stores a proof as the only partition of an unfinished job, and starts. The gateway verifies it and ends the job. */
    void restartWithProof(String job, byte[] proof) throws IOException {
        close();
        try (var folder = new DataFolder(jobs.dataDir());
                var journal = new Journal(folder, _ -> Optional.empty())) {
            var partition = new PartitionProof(0, proof, "gpu", "synth", StageTimes.ZERO);
            journal.write(WorkClass.SEALING, List.of(Row.of(job, partition))).join();
        }
        start();
    }

    String newestJob() {
        return gateway.service().unfinishedJobs().getLast().info().id();
    }

    @Override
    public void close() {
        if (worker != null) {
            worker.close();
            gateway.close();
            worker = null;
        }
    }
}
