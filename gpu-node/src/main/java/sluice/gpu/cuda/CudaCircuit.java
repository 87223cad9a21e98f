package sluice.gpu.cuda;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import sluice.gpu.cuda.driver.Gpu;
import sluice.gpu.cuda.driver.Resources;
import sluice.gpu.cuda.driver.Slices;
import sluice.gpu.cuda.memory.BaseSet;
import sluice.gpu.cuda.memory.Bases;
import sluice.gpu.cuda.memory.DeviceHeap;
import sluice.gpu.cuda.memory.Region;
import sluice.gpu.cuda.memory.Residency;
import sluice.groth16.params.PointSource;
import sluice.groth16.prover.Checkpoint;
import sluice.groth16.prover.GroupSums;
import sluice.groth16.prover.LoadedCircuit;
import sluice.groth16.shape.Witness;
import sluice.groth16.shape.WitnessLayout;

/** A circuit on a card. It has all the memory that it will ever use, so proving allocates none. */
final class CudaCircuit implements LoadedCircuit {
    private final Gpu gpu;
    private final Resources resources;
    private final WitnessLayout layout;
    private final boolean prepared;
    private final long hostBytes;
    private final long deviceBytes;
    private final Pipeline pipeline;
    private final Bases bases;

    CudaCircuit(
            Gpu gpu,
            DeviceHeap heap,
            Resources resources,
            MemoryPlan plan,
            Residency residency,
            PointSource file,
            Checkpoint checkpoint) {
        this.gpu = gpu;
        this.resources = resources;
        this.layout = plan.circuit().shape().witnessLayout();
        this.prepared = plan.circuit().prepared();
        this.hostBytes = plan.hostBytes(residency);
        this.deviceBytes = plan.deviceBytes(residency);
        Runnable slice = () -> checkpoint.before(Checkpoint.Phase.LOAD);
        MemorySegment aside = resources.pinnedMemory(plan.circuit().asideBytes());
        this.pipeline = Region.layOut(
                gpu,
                heap,
                resources,
                slice,
                (tables, scratch) -> new Pipeline(gpu, tables, scratch, plan.circuit(), aside));
        Map<BaseSet, String> names = new HashMap<>();
        for (SectionPlan section : plan.circuit().sections()) {
            String name = file.version(section.section()) + " " + section.section();
            names.put(section.scalars(), name + " scalars");
            names.put(section.bits(), name + " bits");
        }
        this.bases = new Bases(gpu, heap, resources, residency, set -> requireNonNull(names.get(set)), slice);
        for (SectionPlan section : plan.circuit().sections()) {
            pipeline.loader()
                    .load(
                            section,
                            (first, target) -> file.read(section.section(), first, target),
                            prepared,
                            bases,
                            slice)
                    .ifPresent(point -> {
                        throw file.damagedAt(section.section(), point);
                    });
        }
    }

    @Override
    public List<GroupSums> prove(List<Witness> witnesses, Checkpoint checkpoint) {
        if (!witnesses.stream().allMatch(witness -> witness.layout().equals(layout))) {
            throw new IllegalArgumentException("a witness is for another circuit");
        }
        gpu.bind();
        try (Resources call = new Resources(gpu)) {
            Slices slices = new Slices(gpu, call, checkpoint);
            List<GroupSums> sums = new ArrayList<>();
            while (sums.size() < witnesses.size() && (sums.isEmpty() || checkpoint.wantsMore())) {
                List<Witness> rest = witnesses.subList(sums.size(), witnesses.size());
                sums.addAll(pipeline.prove(rest, bases, slices, checkpoint::wantsMore));
            }
            return sums;
        }
    }

    @Override
    public boolean isPrepared() {
        return prepared;
    }

    @Override
    public long hostBytes() {
        return hostBytes;
    }

    @Override
    public long deviceBytes() {
        return deviceBytes;
    }

    @Override
    public void close() {
        resources.close();
    }
}
