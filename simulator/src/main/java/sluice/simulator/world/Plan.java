package sluice.simulator.world;

import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import sluice.actors.attempts.AttemptPolicy;
import sluice.actors.model.Credits;
import sluice.actors.model.Offer;
import sluice.actors.model.Timing;
import sluice.actors.model.WorkClass;

/** The cluster, its speeds and its limits, for one run. It is filled in before the run. Times are in milliseconds. */
public final class Plan {
    public static final String POREP = "porep-32g";
    public static final String SNAP = "snap-32g";
    public static final String WINDOW = "wpost-32g";
    public static final String WINNING = "winning-32g";

    static final Map<String, WorkClass> CIRCUITS = Map.of(
            POREP, WorkClass.SEALING, SNAP, WorkClass.SEALING, WINDOW, WorkClass.WINDOW, WINNING, WorkClass.WINNING);

    public int gateways = 1;
    public int gpus = 2;
    /** Machines that only synthesise. */
    public int synthNodes = 1;
    /** How many of the GPU machines, counting from the first, also synthesise. */
    public int synthsBeside;

    public int synthThreads = 4;
    public Credits synthSlots = new Credits(4, 2, 6);
    public Credits gpuSlots = new Credits(4, 2, 8);
    public int batch = 4;
    /** How many circuits fit a device beside WinningPoSt's. */
    public int residentCircuits = 1;
    /** Whether the cards hold only a part of a circuit's parameters. That changes how they batch, but not their speed. */
    public boolean streams;

    public int finalizerThreads = 2;
    public AttemptPolicy policy = AttemptPolicy.DEFAULT;
    public Bug bug = Bug.NONE;

    public long synthesis = 1_000;
    public long transfer = 100;
    public long proving = 700;
    long winning = 50;
    public long load = 5_000;
    public long finalizing = 10;
    long disk = 3;
    long slice = 20;
    long watchdog = 20_000;
    long restart = 4_000;
    /** Stage times vary evenly by this share either way. */
    public double jitter = 0.1;

    /** The chances that a message is lost, repeated or held up for seconds, until {@link #calmFrom}. */
    public double loss;

    public double repeats;
    public double delays;
    public long calmFrom = Long.MAX_VALUE;

    /** A job that is not done within its class's deadline is a violation. */
    public final Map<WorkClass, Long> deadlines = new EnumMap<>(WorkClass.class);
    /** Devices that spend more of their working time loading are a violation. */
    public double mostLoading = 1;

    /** If set, the run ends with an {@link Audit}, and this is what the operator does in it. */
    @Nullable
    public Consumer<World> audit;

    /** Where every device has synthesis beside it, that needs no buffers for others. */
    boolean localOnly() {
        return synthsBeside == gpus;
    }

    Timing timing() {
        Timing usual = Timing.DEFAULT;
        return bug == Bug.NO_TOMBSTONES ? new Timing(usual.tick(), usual.silence(), usual.stall(), 0) : usual;
    }

    Timing workerTiming() {
        Timing usual = timing();
        long never = Integer.MAX_VALUE;
        return bug == Bug.NO_EXPIRY ? new Timing(usual.tick(), never, never, usual.tombstone()) : usual;
    }

    /** The policy that gateways really follow. */
    AttemptPolicy policyInForce() {
        boolean forgiving = bug == Bug.NO_POISON_RULE;
        return new AttemptPolicy(
                bug == Bug.NO_FINALIZER_CREDITS ? new Credits(1_000, 1_000, 1_000) : policy.credits(),
                bug == Bug.NO_HEDGE ? 1 : policy.hedges(),
                forgiving ? Integer.MAX_VALUE : policy.deaths(),
                policy.pardon(),
                policy.badProofs(),
                forgiving ? Integer.MAX_VALUE : policy.failures(),
                policy.settle(),
                policy.absence());
    }

    /** The class that the nodes take a circuit to have. */
    WorkClass work(String circuit) {
        return bug == Bug.ONE_POOL && circuit.equals(WINDOW) ? WorkClass.SEALING : trueClass(circuit);
    }

    public static WorkClass trueClass(String circuit) {
        return Objects.requireNonNull(CIRCUITS.get(circuit));
    }

    static Offer offer(Credits slots, boolean localOnly) {
        return Offer.serving(
                slots,
                CIRCUITS.keySet().stream().collect(Collectors.toMap(circuit -> circuit, _ -> "")),
                CIRCUITS,
                localOnly ? CIRCUITS.keySet() : Set.of(),
                Set.of(),
                Map.of());
    }
}
