package sluice.app.node;

import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import sluice.actors.model.Credits;
import sluice.app.config.Settings;
import sluice.gpu.Assessment;
import sluice.gpu.CircuitSource;
import sluice.gpu.GpuSettings;
import sluice.gpu.cuda.FootprintEstimate;
import sluice.groth16.SluiceException;
import sluice.groth16.params.ParameterFile;

/**
 * Divides the host's memory among a machine's devices. Each gets what it needs for the circuits that it could hold, and
 * the rest goes by the size of the cards. If there is too little, those that need least come first, since one card that
 * proves WindowPoSt is worth more than two that nearly do. Cards that stream one circuit share a copy of it, so if the
 * budget holds every circuit once, all get what they need.
 */
public final class HostShares {
    /** This part of a budget is divided equally, so that no device is left without room for WinningPoSt. */
    private static final int FLOOR_DIVISOR = 32;

    private static final long UNLIMITED = 1L << 60;

    /** @param streamed by circuit, the part of its parameters that other cards can share */
    private record Need(long parameters, long witnesses, long weight, Map<String, Copy> streamed, long unshared) {}

    /** The host's copy of some of a circuit's bases, and the size of them all. */
    private record Copy(long bytes, long wholeBytes) {
        /** Cards whose buses differ keep different bases, so each may add to the copy until it is whole. */
        Copy sharedWith(Copy other) {
            long together = Math.min(bytes + other.bytes, wholeBytes);
            return new Copy(Math.max(together, Math.max(bytes, other.bytes)), wholeBytes);
        }
    }

    private HostShares() {}

    /** The settings of each device's GpuWorker, with its entry of {@code gpu.per-device} and its share. */
    public static List<GpuSettings> of(Settings settings, List<DeviceSpec> devices, CircuitSource source) {
        List<GpuSettings> own = devices.stream()
                .map(device -> device instanceof DeviceSpec.Card card
                        ? settings.forCard(card.card().ordinal())
                        : settings)
                .map(narrowed -> narrowed.workers().gpu())
                .toList();
        if (devices.size() == 1) {
            return own;
        }
        List<Need> needs = IntStream.range(0, devices.size())
                .mapToObj(i -> devices.get(i) instanceof DeviceSpec.Card card
                        ? need(card, own.get(i), source)
                        : new Need(0, 0, 1, Map.of(), 0))
                .toList();
        GpuSettings whole = settings.workers().gpu();
        long[] weights = needs.stream().mapToLong(Need::weight).toArray();
        long[] parameters = divide(
                whole.hostBytes(), needs.stream().mapToLong(Need::parameters).toArray(), weights);
        if (needTogether(needs) <= whole.hostBytes()) {
            Arrays.setAll(parameters, i -> Math.max(parameters[i], needs.get(i).parameters()));
        }
        long[] witnesses = divide(
                whole.slotBytes(), needs.stream().mapToLong(Need::witnesses).toArray(), weights);
        return IntStream.range(0, devices.size())
                .mapToObj(i -> own.get(i).withHostBytes(parameters[i]).withSlots(whole.slots(), witnesses[i]))
                .toList();
    }

    /** The most that the devices can take at once, whichever circuits they load. */
    private static long needTogether(List<Need> needs) {
        Map<String, Copy> copies = new HashMap<>();
        needs.forEach(
                need -> need.streamed().forEach((circuit, copy) -> copies.merge(circuit, copy, Copy::sharedWith)));
        return Stream.concat(
                        copies.values().stream().map(Copy::bytes),
                        needs.stream().map(Need::unshared))
                .mapToLong(Long::longValue)
                .sum();
    }

    private static long[] divide(long budget, long[] needs, long[] weights) {
        long floor = budget / FLOOR_DIVISOR / needs.length;
        long left = budget - floor * needs.length;
        long[] shares = new long[needs.length];
        for (int i : IntStream.range(0, needs.length)
                .boxed()
                .sorted(Comparator.comparingLong(i -> needs[i]))
                .toList()) {
            long more = Math.clamp(needs[i] - floor, 0, left);
            shares[i] = floor + more;
            left -= more;
        }
        double all = LongStream.of(weights).sum();
        for (int i = 0; i < shares.length; i++) {
            shares[i] += (long) (left * (weights[i] / all));
        }
        return shares;
    }

    /** For the circuits that it keeps and the largest of the others, and for one witness of each class. */
    private static Need need(DeviceSpec.Card card, GpuSettings settings, CircuitSource source) {
        GpuSettings unlimited = settings.withHostBytes(UNLIMITED).withSlots(new Credits(1, 1, 1), UNLIMITED);
        long usable = card.card().usableBytes(card.budgetBytes());
        Function<GpuSettings, Assessment> assess = limits -> Assessment.of(
                source, limits, usable, circuit -> estimate(source, circuit).footprint());
        Assessment fit = assess.apply(unlimited);
        long kept = 0;
        long largest = 0;
        long unshared = 0;
        Map<String, Copy> streamed = new HashMap<>();
        for (var circuit : fit.fitting().entrySet()) {
            long bytes = circuit.getValue().hostBytes();
            long onCard = circuit.getValue().deviceBytes();
            FootprintEstimate estimate = estimate(source, circuit.getKey());
            long aside = Math.min(bytes, estimate.asideBytes(onCard));
            streamed.put(circuit.getKey(), new Copy(bytes - aside, estimate.baseBytes()));
            unshared = Math.max(unshared, aside);
            if (settings.keeps(circuit.getKey(), source.work(circuit.getKey()))) {
                kept += bytes;
            } else {
                largest = Math.max(largest, bytes);
            }
        }
        long witnesses = fit.fitting().isEmpty()
                ? 0
                : assess.apply(unlimited.withCircuits(fit.fitting().keySet()))
                        .slots()
                        .totalBytes();
        return new Need(kept + largest, witnesses, usable, streamed, unshared);
    }

    /** The true footprint takes an open card and a recorded shape, which would delay the start. */
    private static FootprintEstimate estimate(CircuitSource source, String circuit) {
        try (ParameterFile file = source.parameters(circuit)) {
            return FootprintEstimate.of(file::count, source.work(circuit));
        } catch (SluiceException goneMeanwhile) {
            return FootprintEstimate.NONE;
        }
    }
}
