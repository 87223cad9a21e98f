package sluice.gpu.cuda.msm;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import sluice.gpu.cuda.memory.Bases;
import sluice.gpu.cuda.memory.Residency;
import sluice.groth16.curve.Point;

/**
 * A batch's pass over the bases of bits, a chunk at a time. It goes in steps, so that chunks which are streamed can
 * cross the bus during the transforms, when nothing else does. The sums run one after another, and may share scratch.
 */
public final class BitPass {
    private final Bases bases;
    private final BitMsm.Bitmaps bitmaps;
    private final List<Step> steps = new ArrayList<>();
    private final Map<BitMsm, List<Point>> sums = new HashMap<>();
    private int taken;
    private int due;

    private record Step(BitMsm msm, Residency.Home home, boolean first, boolean last) {}

    public BitPass(Bases bases, List<BitMsm> msms, BitMsm.Bitmaps bitmaps) {
        this.bases = bases;
        this.bitmaps = bitmaps;
        for (BitMsm msm : msms) {
            List<Residency.Home> homes = bases.homesOf(msm.set());
            for (int i = 0; i < homes.size(); i++) {
                steps.add(new Step(msm, homes.get(i), i == 0, i == homes.size() - 1));
            }
        }
    }

    public boolean isStreamed() {
        return !steps.stream().allMatch(step -> step.home.resident());
    }

    /** Makes one of so many equal parts of what is left due, and returns its chunks in order. */
    public List<Residency.Home> makeDue(int parts) {
        due = taken + Math.ceilDiv(steps.size() - taken, parts);
        return steps.subList(taken, due).stream().map(Step::home).toList();
    }

    /** Queues the next step, if one is due. */
    public void step() {
        if (taken < due) {
            Step step = steps.get(taken++);
            if (step.first) {
                step.msm.start();
            }
            bases.visit(step.home, (chunk, address) -> step.msm.add(bitmaps, chunk, address));
            if (step.last) {
                sums.put(step.msm, step.msm.finish(bitmaps.witnesses()));
            }
        }
    }

    /** Takes every step that is due. */
    public void catchUp(Runnable beforeEachStep) {
        while (taken < due) {
            beforeEachStep.run();
            step();
        }
    }

    /** Once every step has been taken. */
    public Point sum(BitMsm msm, int witness) {
        List<Point> all = sums.get(msm);
        return all == null ? Point.infinity(msm.set().curve()) : all.get(witness);
    }
}
