package sluice.synth;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sluice.actors.NodeRuntime;
import sluice.actors.WorkerHost;
import sluice.actors.bulk.Buffer;
import sluice.actors.bulk.Buffers;
import sluice.actors.bulk.BulkTransfer;
import sluice.actors.bulk.SlotPlan;
import sluice.actors.bulk.SlotPool;
import sluice.actors.credit.SynthLedger;
import sluice.actors.host.Threads;
import sluice.actors.model.AttemptId;
import sluice.actors.model.BufferRef;
import sluice.actors.model.Credits;
import sluice.actors.model.Ending;
import sluice.actors.model.Held;
import sluice.actors.model.Offer;
import sluice.actors.model.Order;
import sluice.actors.model.Role;
import sluice.actors.model.Stage;
import sluice.actors.model.WorkClass;
import sluice.actors.protocol.Message.ToSynthesisWorker;
import sluice.actors.protocol.Status;
import sluice.actors.protocol.Status.SynthStatus;
import sluice.groth16.SluiceException;

/**
 * Turns partition inputs into witnesses, on its own threads. A witness goes straight into the GPU's slot where that is
 * in the same process, and otherwise into a slot of its own, from which the GPU node pulls it.
 *
 * <p>When it throws it gives up all its work, and takes more as a new incarnation once its threads have let go.
 */
public final class SynthesisWorker extends WorkerHost<ToSynthesisWorker> {
    private static final Logger LOG = LoggerFactory.getLogger(SynthesisWorker.class);

    /** The work on one attempt. Its credit returns when it is both discarded and finished. */
    private static final class Task {
        final Order order;
        final Consumer<LongConsumer> actor;
        /** The buffers that it owns: its witness and its copy of the input, where those are needed. */
        final List<Buffer> owned = new ArrayList<>();
        /** One for the ledger, one for the thread, and one for each owned buffer. */
        int users = 2;

        volatile boolean discarded;

        Task(Order order, Consumer<LongConsumer> actor) {
            this.actor = actor;
            this.order = order;
        }

        void discard() {
            discarded = true;
            owned.forEach(Buffer::retire);
        }
    }

    private final SynthSettings settings;
    private final Synthesizer synthesizer;
    private final Buffers buffers;
    private final BulkTransfer bulk;
    private final AtomicInteger computing = new AtomicInteger();
    private final Map<WorkClass, ExecutorService> pools;
    private final RightOfWay rightOfWay = new RightOfWay();
    private final Map<AttemptId, Task> tasks = new HashMap<>();
    private final CompletableFuture<Void> ready = new CompletableFuture<>();
    private volatile SlotPool slots;
    private SynthLedger ledger;
    private Offer equipment = Offer.STARTING;

    /** Whether it has restarted, and its threads have yet to let go. */
    private boolean interrupted;

    /** When each attempt that has ended, and still holds its credit, was given up. */
    private final Map<AttemptId, Long> releasing = new HashMap<>();

    private long synthesized;
    private long busyMillis;

    public SynthesisWorker(NodeRuntime runtime, SynthSettings settings, Synthesizer synthesizer) {
        super(runtime, "synth", Role.SYNTH, ToSynthesisWorker.class);
        this.settings = settings;
        this.synthesizer = synthesizer;
        this.buffers = runtime.buffers();
        this.bulk = runtime.bulk();
        this.ledger = new SynthLedger(timing(), settings.threads(), new Effects());
        this.pools = Threads.poolsByClass("synth", settings.threads());
        this.slots = new SlotPool(SlotPlan.EMPTY, buffers);
        runtime.add(this);
        pool(WorkClass.SEALING).execute(this::start);
    }

    @Override
    public CompletableFuture<Void> ready() {
        return ready;
    }

    @Override
    protected SynthLedger ledger() {
        return ledger;
    }

    @Override
    protected void tick(long now) {
        if (interrupted && computing.get() == 0 && slots.inUse().total() == 0) {
            interrupted = false;
            ledger.equip(equipment, now);
        }
        super.tick(now);
        requireThreadsToLetGo(now);
    }

    /** A thread cannot be ended, so a worker with one that hangs stops offering, and says why. */
    private void requireThreadsToLetGo(long now) {
        List<AttemptId> ended = ledger.held().stream()
                .filter(held -> held.stage() == Stage.RELEASING)
                .map(Held::attempt)
                .toList();
        releasing.keySet().retainAll(ended);
        for (AttemptId attempt : ended) {
            if (now - releasing.computeIfAbsent(attempt, _ -> now) > timing().stall()) {
                throw new IllegalStateException("a thread has not let go of " + attempt);
            }
        }
    }

    @Override
    protected void recover(Throwable failure, long now) {
        interrupted = true;
        SynthLedger earlier = ledger;
        tasks.values().forEach(Task::discard);
        tasks.clear();
        bulk.sweep();
        ledger = new SynthLedger(timing(), settings.threads(), new Effects());
        ledger.succeed(earlier);
    }

    @Override
    protected Status status(long now) {
        return new SynthStatus(
                name(),
                ledger.offer(),
                settings.threads(),
                slots.inUse(),
                slots.plan().totalBytes(),
                ledger.held(),
                synthesized,
                busyMillis);
    }

    @Override
    public void close() {
        pools.values().forEach(ExecutorService::shutdownNow);
        pools.values().forEach(ExecutorService::close);
        slots.close();
    }

    private void start() {
        try {
            List<String> circuits = synthesizer.circuits().stream()
                    .filter(circuit ->
                            settings.circuits().isEmpty() || settings.circuits().contains(circuit))
                    .toList();
            circuits.stream()
                    .filter(circuit -> synthesizer.work(circuit) == WorkClass.WINNING)
                    .forEach(synthesizer::warm);
            if (settings.bufferBytes() > 0) {
                Map<String, Long> sizes =
                        circuits.stream().collect(Collectors.toMap(circuit -> circuit, synthesizer::witnessBytes));
                slots.close();
                slots = new SlotPool(
                        SlotPlan.of(sizes, synthesizer::work, settings.slots(), settings.bufferBytes()), buffers);
            }
            Offer offer = offer(circuits, slots.plan());
            post(now -> {
                equipment = offer;
                ledger.equip(offer, now);
                var _ = ready.completeAsync(() -> null);
            });
        } catch (RuntimeException | OutOfMemoryError e) {
            ready.completeExceptionally(e);
        }
    }

    /** A class that has slots of its own is held to their number, since any of its attempts may need one. */
    private Offer offer(List<String> circuits, SlotPlan plan) {
        return Offer.serving(
                Credits.from(work -> (plan.slots().of(work) > 0 ? plan.slots() : settings.slots()).of(work)),
                circuits.stream().collect(Collectors.toMap(circuit -> circuit, _ -> "")),
                circuits.stream().collect(Collectors.toMap(circuit -> circuit, synthesizer::work)),
                circuits.stream()
                        .filter(circuit -> !plan.witnessBytes().containsKey(circuit))
                        .collect(Collectors.toSet()),
                Set.of(),
                plan.refusals());
    }

    private ExecutorService pool(WorkClass work) {
        return requireNonNull(pools.get(work));
    }

    private Buffer own(Task task, Function<Runnable, Buffer> open) {
        Buffer buffer = open.apply(() -> task.actor.accept(now -> leave(task, now)));
        task.users++;
        task.owned.add(buffer);
        return buffer;
    }

    private void leave(Task task, long now) {
        if (--task.users == 0) {
            ledger.freed(task.order.attempt(), now);
        }
    }

    /** The input's bytes: the gateway's own array in one process, and otherwise a copy. */
    private CompletableFuture<byte[]> input(Task task) {
        BufferRef source = task.order.input();
        if (!buffers.local(source)) {
            byte[] copy = new byte[Math.toIntExact(source.bytes())];
            Buffer target = own(task, onFree -> buffers.open(MemorySegment.ofArray(copy), onFree));
            return bulk.pull(source, target, task.order.job()).thenApply(_ -> copy);
        }
        try (Buffer.Loan loan = buffers.borrow(source.id())) {
            return loan == null
                    ? CompletableFuture.failedFuture(new SluiceException("the gateway has withdrawn the input"))
                    : CompletableFuture.completedFuture(
                            (byte[]) loan.bytes().heapBase().orElseThrow());
        }
    }

    /** Runs on a pool thread, and returns the news for the ledger. */
    private LongConsumer compute(Task task, byte[] input, BufferRef target) {
        AttemptId attempt = task.order.attempt();
        WorkClass work = task.order.job().work();
        long start = System.nanoTime();
        rightOfWay.enter(work);
        try (Buffer.Loan loan = buffers.borrow(target.id())) {
            if (loan == null) {
                throw new CancellationException();
            }
            Runnable checkpoint = () -> rightOfWay.checkpoint(work, () -> task.discarded || loan.recalled());
            checkpoint.run();
            synthesizer.synthesize(task.order.job().circuit(), input, loan.bytes(), pool(work), checkpoint);
            long millis = Threads.millisSince(start);
            return now -> {
                synthesized++;
                busyMillis += millis;
                ledger.synthesized(attempt, target, millis, now);
            };
        } catch (CancellationException _) {
            return now -> ledger.failed(attempt, Ending.CANCELLED, "", now);
        } catch (SluiceException e) {
            return now -> ledger.failed(attempt, Ending.BAD_INPUT, Threads.reason(e), now);
        } catch (RuntimeException | OutOfMemoryError e) {
            LOG.error("Synthesis of {} failed", attempt, e);
            return now -> ledger.failed(attempt, Ending.SYNTH_FAILED, name() + ": " + Threads.reason(e), now);
        } finally {
            rightOfWay.leave(work);
        }
    }

    private final class Effects implements SynthLedger.Effects {
        @Override
        public void synthesize(Order order, BufferRef gpuSlot) {
            var task = new Task(order, untilRecovery());
            tasks.put(order.attempt(), task);
            BufferRef target = buffers.local(gpuSlot)
                    ? gpuSlot
                    : own(task, onFree -> slots.take(order.job().circuit(), onFree))
                            .ref();
            CompletableFuture<byte[]> arriving = input(task);
            computing.incrementAndGet();
            var _ = arriving.thenApplyAsync(
                            input -> compute(task, input, target),
                            pool(order.job().work()))
                    .exceptionally(failure -> now -> ledger.failed(
                            order.attempt(), Ending.SYNTH_FAILED, name() + ": " + Threads.reason(failure), now))
                    .whenComplete((_, _) -> computing.decrementAndGet())
                    .thenAccept(news -> task.actor.accept(now -> {
                        news.accept(now);
                        leave(task, now);
                    }));
        }

        @Override
        public void discard(AttemptId attempt) {
            Task task = tasks.remove(attempt);
            if (task == null) {
                untilRecovery().accept(now -> ledger.freed(attempt, now));
                return;
            }
            task.discard();
            bulk.sweep();
            task.actor.accept(now -> leave(task, now));
        }
    }
}
