package sluice.gateway.lotus;

import com.google.common.collect.Sets;
import java.net.URI;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;
import sluice.filecoin.ProofKind;
import sluice.gateway.lotus.miner.MinerApi;
import sluice.gateway.lotus.port.RpcCall;
import sluice.gateway.lotus.port.RpcRefusal;
import sluice.gateway.lotus.port.WorkerPort;
import sluice.groth16.SluiceException;

/**
 * Sluice as one worker in one of a miner's schedulers.
 *
 * <p>It withdraws from a task by leaving that out of {@code TaskTypes}, and from all of them by failing {@code Session},
 * which the miner asks every ten seconds. It returns by registering under a new session: a worker that is merely enabled
 * again does not wake a WindowPoSt that waits for it. Calls that come while it is withdrawn are served all the same.
 */
final class Registration implements WorkerPort.Handler {
    private static final Logger LOG = LoggerFactory.getLogger(Registration.class);

    /** 1.7.0. */
    private static final int API_VERSION = 0x010700;

    /** The session of a worker that has shut down. */
    private static final UUID CLOSED = new UUID(0, 0);

    private final MinerApi miner;
    private final List<LotusTask> tasks;
    private final TaskRunner runner;
    private final Function<LotusTask, Optional<String>> whyUnprovable;
    private final int atOnce;

    /** What was last logged of each task that is withdrawn. */
    private final Map<LotusTask, String> withdrawn = new EnumMap<>(LotusTask.class);

    private volatile Set<LotusTask> announced = Set.of();
    private volatile UUID session = UUID.randomUUID();
    private volatile String hostname = "sluice";
    private volatile boolean leaving;

    /** Whether the miner's last look at the session told it to send work. */
    private volatile boolean enabled;

    /** @param atOnce the most calls of each task, or 0 for any number */
    Registration(
            MinerApi miner,
            List<LotusTask> tasks,
            TaskRunner runner,
            Function<LotusTask, Optional<String>> whyUnprovable,
            int atOnce) {
        this.miner = miner;
        this.tasks = tasks;
        this.runner = runner;
        this.whyUnprovable = whyUnprovable;
        this.atOnce = atOnce;
    }

    String scheduler() {
        return tasks.getFirst().scheduler();
    }

    boolean isPost() {
        return tasks.getFirst().kind().isPost();
    }

    boolean isServing(LotusTask task) {
        return announced.contains(task) && obstacle(task).isEmpty();
    }

    /** The miner has restarted, or cannot be heard. */
    void forgotten() {
        announced = Set.of();
        enabled = false;
    }

    /** Registers if there is a task to offer that the miner does not know of. One thread calls this, again and again. */
    void keepUp(URI url) throws InterruptedException {
        tasks.forEach(this::logWithdrawal);
        Set<LotusTask> offered = offered();
        if (!announced.containsAll(offered)) {
            session = UUID.randomUUID();
            hostname = "sluice@" + url.getAuthority();
            miner.connect(url);
            LOG.info("Working for the miner at {}: {}", miner, offered);
        } else if (!isPost() && runner.obstacle().isPresent()) {
            return; // A full spool is only a pause. Under a new session the miner would send its whole share again.
        }
        announced = offered;
    }

    void leave() {
        leaving = true;
    }

    /** Whether the miner may still send work, for all that it has been told. */
    boolean isEnabled() {
        return enabled;
    }

    @Override
    public Optional<ProofKind> kindOf(String method) {
        return taskOf(method).map(LotusTask::kind);
    }

    @Override
    public Object answer(RpcCall call) throws InterruptedException {
        return switch (call.method()) {
            case "Version" -> API_VERSION;
            case "Session" -> session();
            case "Info" -> WorkerInfo.of(hostname, tasks, atOnce);
            case "TaskTypes" -> taskTypes();
            case "Paths" -> List.of();
            default ->
                runner.run(taskOf(call.method()).orElseThrow(() -> RpcRefusal.noSuchMethod(call.method())), call);
        };
    }

    private UUID session() {
        Optional<String> obstacle = offered().isEmpty() ? obstacle(tasks.getFirst()) : Optional.empty();
        enabled = obstacle.isEmpty();
        if (leaving) {
            return CLOSED;
        } else if (obstacle.isPresent()) {
            throw new SluiceException("Sluice has withdrawn: " + obstacle.get());
        }
        return session;
    }

    /** A PoSt worker that named no task as it registered would be taken for a sealing one. */
    private Map<String, Object> taskTypes() {
        return (isPost() ? tasks : offered()).stream().collect(Collectors.toMap(LotusTask::taskType, _ -> Map.of()));
    }

    private Optional<LotusTask> taskOf(String method) {
        return tasks.stream().filter(task -> task.method().equals(method)).findFirst();
    }

    private Optional<String> obstacle(LotusTask task) {
        return leaving
                ? Optional.of("it is stopping")
                : whyUnprovable.apply(task).or(runner::obstacle);
    }

    private Set<LotusTask> offered() {
        return tasks.stream().filter(task -> obstacle(task).isEmpty()).collect(Sets.toImmutableEnumSet());
    }

    private void logWithdrawal(LotusTask task) {
        Optional<String> why = obstacle(task);
        if (why.isEmpty()) {
            withdrawn.remove(task);
        } else if (!why.get().equals(withdrawn.put(task, why.get()))) {
            LOG.atLevel(announced.contains(task) && !leaving ? Level.WARN : Level.INFO)
                    .log("Not offering {} to the miner at {}: {}", task, miner, why.get());
        }
    }
}
