package sluice.gateway.intake;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import sluice.filecoin.ProofKind;

/** What stands between a gateway's front doors and its jobs: who may call, and the room that calls take as they arrive. */
public final class Intake {
    /** The limit of Curio's client. A PoRep request has 51 MB, and a WindowPoSt 59 MB for each partition. */
    public static final int MAX_REQUEST_BYTES = 256 << 20;

    /** For one of a list of vanilla proofs, which is copied whole when it is read. The largest real one has under 1 MB. */
    public static final int MAX_ENTRY_BYTES = 4 << 20;

    /** For a call that carries no proof request, and for all of a proof request but its vanilla proofs. */
    public static final int MAX_SMALL_BYTES = 4 << 10;

    private static final long HEAP_BYTES = Runtime.getRuntime().maxMemory();

    /** Not the common pool, which a CPU prover can fill. */
    private static final ScheduledExecutorService CLOCK = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().daemon().name("sluice-intake").factory());

    private final Access access;
    private final RefusalLog refusals = new RefusalLog();
    private final Map<Traffic, Lane> lanes;

    /**
     * @param laneBytes each lane's budget, unless that is over a sixteenth of the heap
     * @param receiveTimeout how long a caller may take to send its request, not counting its waits for room
     */
    public Intake(Access access, long laneBytes, Duration receiveTimeout, MeterRegistry meters) {
        this.access = access;
        Executor afterOneTick = tick -> {
            var _ = CLOCK.schedule(tick, Lane.TICK.toMillis(), TimeUnit.MILLISECONDS);
        };
        long budget = Math.min(laneBytes, HEAP_BYTES / 16);
        this.lanes = Maps.toMap(
                EnumSet.allOf(Traffic.class),
                traffic -> new Lane(budget, traffic.maxCalls(), receiveTimeout, afterOneTick));
        for (Traffic traffic : List.of(Traffic.WINNING, Traffic.POST, Traffic.SEALING)) {
            String name = traffic.name().toLowerCase(Locale.ROOT);
            Gauge.builder("sluice.intake.bytes", lane(traffic), Lane::usedBytes)
                    .description("Bytes of large requests being received or spooled")
                    .tag("lane", name)
                    .register(meters);
            Gauge.builder("sluice.intake.waiting", lane(traffic), Lane::waiting)
                    .description("Large requests held back by flow control")
                    .tag("lane", name)
                    .register(meters);
        }
    }

    /** Several times the largest real request, which has under 10 MB for SnapDeals and under 200 kB for WinningPoSt. */
    public static int maxBytes(ProofKind kind) {
        return switch (kind) {
            case POREP -> MAX_REQUEST_BYTES;
            // Checking one takes three times its size. One partition, which is all that Curio sends, is always allowed.
            case WINDOW_POST -> Math.clamp(HEAP_BYTES / 8, 64 << 20, MAX_REQUEST_BYTES);
            case SNAP -> 32 << 20;
            case WINNING_POST -> 1 << 20;
        };
    }

    public Access access() {
        return access;
    }

    public RefusalLog refusals() {
        return refusals;
    }

    public Lane lane(Traffic traffic) {
        return requireNonNull(lanes.get(traffic));
    }

    /**
     * While sealing is held its calls wait, unread and unanswered. A refusal would use up a task's tries within a second,
     * whereas a call that is held until the gateway has gone costs one.
     */
    public void holdSealing(boolean hold) {
        lane(Traffic.SEALING).pause(hold);
    }

    /** Whether a request that may be of this kind is on its way in, and so is not yet a job. */
    public boolean receiving(ProofKind kind) {
        return lane(Traffic.UNSORTED).busy() || lane(Traffic.of(kind)).busy();
    }
}
