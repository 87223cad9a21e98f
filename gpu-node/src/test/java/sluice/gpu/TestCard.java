package sluice.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Predicate;
import sluice.groth16.params.GeneratorMultiplier;
import sluice.groth16.params.ParameterFile;
import sluice.groth16.prover.Backend;
import sluice.groth16.prover.Checkpoint;
import sluice.groth16.prover.Checkpoint.Phase;
import sluice.groth16.prover.CpuBackend;
import sluice.groth16.prover.GroupSums;
import sluice.groth16.prover.LoadedCircuit;
import sluice.groth16.prover.OutOfDeviceMemoryException;
import sluice.groth16.shape.Shape;
import sluice.groth16.shape.Witness;

/** The CPU prover, dressed as a card with a memory budget, which a test can make lie, hang or run out of memory. */
final class TestCard implements Backend {
    static final long LEAST = 20 << 20;
    static final long RESIDENT = 100 << 20;

    /** What was loaded and proved, in order: "load porep-test 100" with the plan in MiB, or "prove porep-test 2". */
    final List<String> events = new CopyOnWriteArrayList<>();

    final AtomicInteger pins = new AtomicInteger();
    /** Proofs of this circuit go on taking slices until it is changed. */
    volatile String spinning = "";
    /** Runs at the start of each proof, with the circuit's name. The known-answer test's is "sample". */
    volatile Consumer<String> onProve = _ -> {};

    volatile Predicate<String> lies = _ -> false;
    /** What the card can really give to one circuit, as when another program shares it. */
    volatile long available = Long.MAX_VALUE;

    private final CpuBackend cpu = new CpuBackend(1);
    private final long budget;
    private final AtomicLong used = new AtomicLong();

    TestCard(long budget) {
        this.budget = budget;
    }

    @Override
    public String description() {
        return "test card";
    }

    @Override
    public DeviceMemory deviceMemory() {
        return new DeviceMemory(budget, budget, used.get(), 0);
    }

    @Override
    public Footprint footprint(Shape shape) {
        return new Footprint(LEAST, RESIDENT, RESIDENT - LEAST, 0);
    }

    @Override
    public LoadedCircuit load(Shape shape, ParameterFile parameters, long deviceBytes, Checkpoint checkpoint) {
        String file = parameters.path().getFileName().toString();
        String name = file.endsWith(".params") ? file.replace(".params", "") : "sample";
        long taken = name.equals("sample") ? 0 : deviceBytes;
        if (taken > available) {
            throw new OutOfDeviceMemoryException("the card is full");
        }
        assertThat(used.get() + taken).isLessThanOrEqualTo(budget);
        LoadedCircuit real = cpu.load(shape, parameters, 0, checkpoint);
        used.addAndGet(taken);
        events.add("load " + name + " " + (taken >> 20));
        return new Loaded(name, real, taken);
    }

    @Override
    public Pin pin(MemorySegment buffer) {
        pins.incrementAndGet();
        return new Pin(buffer.byteSize(), pins::decrementAndGet);
    }

    @Override
    public GeneratorMultiplier generatorMultiplier() {
        return cpu.generatorMultiplier();
    }

    @Override
    public void close() {
        cpu.close();
    }

    private final class Loaded implements LoadedCircuit {
        private final String name;
        private final LoadedCircuit real;
        private final long deviceBytes;

        Loaded(String name, LoadedCircuit real, long deviceBytes) {
            this.name = name;
            this.real = real;
            this.deviceBytes = deviceBytes;
        }

        @Override
        public List<GroupSums> prove(List<Witness> witnesses, Checkpoint checkpoint) {
            events.add("prove " + name + " " + witnesses.size());
            onProve.accept(name);
            if (deviceBytes > available) {
                throw new OutOfDeviceMemoryException("the card is full");
            }
            while (spinning.equals(name)) {
                checkpoint.before(Phase.TRANSFORMS);
                LockSupport.parkNanos(1_000_000);
            }
            List<GroupSums> sums = real.prove(witnesses, checkpoint);
            return lies.test(name)
                    ? sums.stream()
                            .map(sum -> new GroupSums(sum.c(), sum.b(), sum.a()))
                            .toList()
                    : sums;
        }

        @Override
        public long hostBytes() {
            return RESIDENT - deviceBytes;
        }

        @Override
        public long deviceBytes() {
            return deviceBytes;
        }

        @Override
        public void close() {
            real.close();
            used.addAndGet(-deviceBytes);
        }
    }
}
