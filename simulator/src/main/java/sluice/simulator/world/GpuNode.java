package sluice.simulator.world;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.actors.bulk.Buffer;
import sluice.actors.credit.DeviceOrders;
import sluice.actors.credit.GpuLedger;
import sluice.actors.credit.Ledger;
import sluice.actors.model.AttemptId;
import sluice.actors.model.BufferRef;
import sluice.actors.model.Credits;
import sluice.actors.model.Order;
import sluice.actors.model.Resident;
import sluice.actors.model.Role;
import sluice.actors.model.WorkClass;
import sluice.actors.protocol.Message;
import sluice.actors.protocol.Message.Presence;
import sluice.actors.protocol.Message.ToGateway;
import sluice.actors.protocol.Message.ToGpuWorker;
import sluice.groth16.prover.GroupSums;

/** A real {@link GpuLedger}, with time in place of a device. */
final class GpuNode extends WorkerNode implements DeviceOrders {
    private static final Credits UNLIMITED = new Credits(1_000, 1_000, 1_000);
    private static final long TEST_MILLIS = 100;

    private final Card card;
    private final GpuLedger ledger;
    private final Map<AttemptId, Buffer> slots = new HashMap<>();
    private final Deque<String> resident = new ArrayDeque<>();
    /** When the main lane's present work ends. WinningPoSt pushes that back. */
    private long mainEndsAt;

    private long urgentEndsAt;
    private List<AttemptId> mainBatch = List.of();
    private long mainEach;
    /** How many of the main batch will have sums. */
    private int mainKept;

    private @Nullable LongConsumer mainNews;

    GpuNode(SimulatedMachine machine, Card card) {
        super(machine, "gpu", machine.world.plan.gpuSlots);
        this.card = card;
        this.ledger = new GpuLedger(plan.workerTiming(), plan.batch, false, this);
    }

    @Override
    public Ledger<ToGpuWorker> stateMachine() {
        return ledger;
    }

    @Override
    void receive(Message message, long now) {
        ledger.receive((ToGpuWorker) message, now);
    }

    @Override
    void begin() {
        publishResidency();
        ledger.equip(Plan.offer(plan.bug == Bug.TRUSTING_NODE ? UNLIMITED : plan.gpuSlots, false), machine.now());
    }

    @Override
    void succeed(SimulatedNode earlier) {
        ledger.succeed(((GpuNode) earlier).ledger);
    }

    @Override
    public boolean lies() {
        return card.lies;
    }

    @Override
    public void toGateways(ToGateway message) {
        super.toGateways(
                plan.bug == Bug.TRUSTING_NODE && message instanceof Presence presence
                        ? new Presence(self, Role.GPU, presence.sequence(), Plan.offer(plan.gpuSlots, false))
                        : message);
    }

    @Override
    public BufferRef openSlot(Order order) {
        requireCurrentEpoch(order.job(), order.attempt());
        Buffer slot = allocate(order);
        slots.put(order.attempt(), slot);
        world.judge.slotGranted(order, slot.ref());
        world.meters.peakWitnesses = Math.max(world.meters.peakWitnesses, buffersAlive());
        if (order.job().work() == WorkClass.WINDOW && !mainBatch.isEmpty()) {
            cutBatchShort();
        }
        return slot.ref();
    }

    /** The partition that is on the device is finished, and those after it are not. */
    private void cutBatchShort() {
        int dropped = (int) Math.min(mainKept - 1L, (mainEndsAt - world.agenda.now()) / mainEach);
        mainKept -= dropped;
        endMainAt(mainEndsAt - dropped * mainEach);
    }

    @Override
    public void closeSlot(AttemptId attempt) {
        requireNonNull(slots.remove(attempt)).retire();
        if (plan.bug == Bug.EARLY_FREE) {
            after(0, now -> ledger.freed(attempt, now));
        }
        if (mainBatch.contains(attempt)) {
            endMainAt(Math.min(mainEndsAt, world.agenda.now() + plan.slice));
        }
    }

    @Override
    public void fetch(Order order, BufferRef witness) {
        pull(order, world.about(plan.transfer), 0);
    }

    private void pull(Order order, long millis, long waited) {
        after(millis, now -> {
            if (machine.connected()
                    && world.network.at(order.synth().address()) instanceof SynthNode synth
                    && synth.serves(order.attempt())) {
                ledger.fetched(order.attempt(), waited + millis, now);
            } else if (waited > plan.timing().silence()) {
                ledger.fetchFailed(order.attempt(), order.synth().name() + " stopped sending", now);
            } else {
                pull(order, plan.timing().tick(), waited + millis);
            }
        });
    }

    @Override
    public void load(String circuit, WorkClass work) {
        if (resident.size() == plan.residentCircuits) {
            resident.remove();
        }
        world.meters.loading.add(plan.load);
        runMain(plan.load, now -> {
            resident.add(circuit);
            publishResidency();
            ledger.loaded(circuit, now);
        });
    }

    @Override
    public void test() {
        runMain(TEST_MILLIS, ledger::laneFree);
    }

    @Override
    public void prove(String circuit, WorkClass work, List<AttemptId> batch) {
        List<Buffer.Loan> loans = batch.stream()
                .map(attempt ->
                        requireNonNull(requireNonNull(slots.get(attempt)).borrow()))
                .toList();
        boolean urgent = work == WorkClass.WINNING;
        long each = Math.round(card.slowness * world.about(urgent ? plan.winning : plan.proving));
        LongConsumer news = now -> finish(circuit, batch, loans, each, now);
        if (urgent) {
            runUrgent(each, news);
        } else if (card.hangs) {
            hang();
        } else {
            world.meters.proving.add(each * batch.size());
            world.meters.batches.add(1);
            mainBatch = batch;
            mainEach = each;
            mainKept = batch.size();
            runMain(each * batch.size(), news);
        }
    }

    private void finish(String circuit, List<AttemptId> batch, List<Buffer.Loan> loans, long each, long now) {
        boolean abandoned = loans.stream().anyMatch(Buffer.Loan::recalled);
        loans.forEach(Buffer.Loan::close);
        if (batch.stream().anyMatch(attempt -> world.judge.kills(attempt.job(), Role.GPU))) {
            machine.crash(plan.restart);
        } else if (abandoned) {
            ledger.interrupted(circuit, batch, now);
        } else {
            List<GroupSums> sums = batch.stream()
                    .limit(plan.work(circuit) == WorkClass.WINNING ? batch.size() : mainKept)
                    .map(attempt -> Judge.sums(attempt, world.judge.comesOutRight(attempt, card)))
                    .toList();
            ledger.proved(circuit, batch, sums, each, Map.of(), now);
        }
    }

    private void hang() {
        card.hangs = false;
        world.judge.cardHung();
        if (plan.bug != Bug.NO_WATCHDOG) {
            later(plan.watchdog, () -> machine.crash(plan.restart));
        }
    }

    private void runMain(long millis, LongConsumer news) {
        mainNews = news;
        endMainAt(Math.max(world.agenda.now(), urgentEndsAt) + millis);
    }

    private void runUrgent(long millis, LongConsumer news) {
        long now = world.agenda.now();
        long turn = mainNews == null ? now : plan.bug == Bug.NO_SLICES ? mainEndsAt : now + plan.slice;
        urgentEndsAt = Math.max(turn, urgentEndsAt) + millis;
        after(urgentEndsAt - now, news);
        if (mainNews != null && plan.bug != Bug.NO_SLICES) {
            endMainAt(mainEndsAt + millis);
        }
    }

    private void endMainAt(long time) {
        mainEndsAt = time;
        after(time - world.agenda.now(), now -> {
            LongConsumer news = mainNews;
            if (news != null && world.agenda.now() >= mainEndsAt) {
                mainNews = null;
                mainBatch = List.of();
                news.accept(now);
            }
        });
    }

    private void publishResidency() {
        long onHost = plan.streams ? 1 : 0;
        ledger.residency(Stream.concat(Stream.of(Plan.WINNING), resident.stream())
                .map(circuit ->
                        new Resident(circuit, plan.work(circuit), onHost, 1, plan.load, circuit.equals(Plan.WINNING)))
                .toList());
    }
}
