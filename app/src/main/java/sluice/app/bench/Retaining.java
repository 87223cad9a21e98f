package sluice.app.bench;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import sluice.app.node.DeviceSpec;
import sluice.groth16.params.GeneratorMultiplier;
import sluice.groth16.params.ParameterFile;
import sluice.groth16.prover.Backend;
import sluice.groth16.prover.Checkpoint;
import sluice.groth16.prover.GroupSums;
import sluice.groth16.prover.LoadedCircuit;
import sluice.groth16.shape.Shape;
import sluice.groth16.shape.Witness;
import sluice.groth16.shape.WitnessLayout;

/**
 * A device that one node after another opens, and that keeps their circuits loaded in between. Each node plans as if it
 * were the first, and its loads then return at once.
 */
final class Retaining implements DeviceSpec, AutoCloseable {
    private final String id;
    private final Backend backend;
    private final WitnessLayout measured;
    private final Map<WitnessLayout, Retained> circuits = new ConcurrentHashMap<>();

    /** @param measured names the circuit whose memory counts as free while no node has it loaded */
    Retaining(DeviceSpec device, WitnessLayout measured) {
        this.id = device.id();
        this.backend = device.open();
        this.measured = measured;
    }

    @Override
    public String id() {
        return id;
    }

    @Override
    public Backend open() {
        return new Loan();
    }

    @Override
    public void close() {
        circuits.values().forEach(retained -> retained.circuit.close());
        backend.close();
    }

    private final class Loan implements Backend {
        @Override
        public LoadedCircuit load(Shape shape, ParameterFile parameters, long deviceBytes, Checkpoint checkpoint) {
            WitnessLayout layout = shape.witnessLayout();
            Retained retained = circuits.get(layout);
            // A node that ran out of device memory asks for a smaller plan, and must get one.
            if (retained != null && retained.deviceBytes() > deviceBytes) {
                circuits.remove(layout);
                retained.circuit.close();
                retained = null;
            }
            if (retained == null) {
                retained = new Retained(backend.load(shape, parameters, deviceBytes, checkpoint));
                circuits.put(layout, retained);
            }
            retained.inUse = true;
            return retained;
        }

        @Override
        public DeviceMemory deviceMemory() {
            DeviceMemory memory = backend.deviceMemory();
            Retained retained = circuits.get(measured);
            long idle = retained == null || retained.inUse ? 0 : retained.deviceBytes();
            return new DeviceMemory(memory.total(), memory.budget(), memory.used() - idle, memory.peak());
        }

        @Override
        public String description() {
            return backend.description();
        }

        @Override
        public Footprint footprint(Shape shape) {
            return backend.footprint(shape);
        }

        @Override
        public Pin pin(MemorySegment buffer) {
            return backend.pin(buffer);
        }

        @Override
        public GeneratorMultiplier generatorMultiplier() {
            return backend.generatorMultiplier();
        }

        @Override
        public void close() {}
    }

    private static final class Retained implements LoadedCircuit {
        private final LoadedCircuit circuit;
        private volatile boolean inUse;

        Retained(LoadedCircuit circuit) {
            this.circuit = circuit;
        }

        @Override
        public List<GroupSums> prove(List<Witness> witnesses, Checkpoint checkpoint) {
            return circuit.prove(witnesses, checkpoint);
        }

        @Override
        public long hostBytes() {
            return circuit.hostBytes();
        }

        @Override
        public long deviceBytes() {
            return circuit.deviceBytes();
        }

        @Override
        public void close() {
            inUse = false;
        }
    }
}
