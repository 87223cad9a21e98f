package sluice.app.qualify;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import sluice.app.cli.Sizes;
import sluice.app.node.DeviceSpec;
import sluice.groth16.SluiceException;

/** What the driver says of the cards that are to prove. A figure is unknown unless every card gives it. */
final class CardMeters {
    /** More than the driver and a display take. A container may hide other programs, but not their memory. */
    private static final long IDLE_BYTES = 2L << 30;

    private final List<Optional<Nvml>> meters = new ArrayList<>();
    private final List<String> occupied = new ArrayList<>();
    private final Optional<List<Long>> usedBefore;

    /** Looks at the cards now, so nothing of Sluice's is to be on them. */
    CardMeters(List<DeviceSpec.Card> cards, IntFunction<Optional<Nvml>> open) {
        for (DeviceSpec.Card card : cards) {
            Optional<Nvml> meter = open.apply(card.card().ordinal());
            meters.add(meter);
            long used = meter.map(one -> one.usedBytes().orElse(0)).orElse(0L);
            if (used > IDLE_BYTES || meter.filter(Nvml::hasComputeProcess).isPresent()) {
                occupied.add("another program is on %s, where %s is in use".formatted(card, Sizes.format(used)));
            }
        }
        usedBefore = read(Nvml::usedBytes);
    }

    /** Whether another program had some card. */
    boolean shared() {
        return !occupied.isEmpty();
    }

    /** Sluice takes all that is free of a card, which could cost another prover there a deadline. */
    void requireFree() {
        if (shared()) {
            throw new SluiceException(String.join("; ", occupied)
                    + ": stop it between two deadlines, choose other cards with --devices, or pass --share");
        }
    }

    /** Whether some card could not be asked at all. */
    boolean blind() {
        return meters.contains(Optional.empty());
    }

    /** The most that any card has gained since the first look. */
    @Nullable
    Long takenBytes() {
        Optional<List<Long>> now = read(Nvml::usedBytes);
        if (now.isEmpty() || usedBefore.isEmpty()) {
            return null;
        }
        long most = 0;
        for (int card = 0; card < meters.size(); card++) {
            most = Math.max(most, now.get().get(card) - usedBefore.get().get(card));
        }
        return most > 0 ? (Long) most : null;
    }

    /** A counter of all the cards' energy. It is NaN without one, and where it would count another program's work. */
    double joules() {
        return read(Nvml::millijoules)
                .filter(_ -> !shared())
                .map(each -> each.stream().mapToLong(Long::longValue).sum() / 1e3)
                .orElse(Double.NaN);
    }

    private Optional<List<Long>> read(Function<Nvml, OptionalLong> figure) {
        List<Long> values = meters.stream()
                .flatMap(Optional::stream)
                .flatMap(meter -> figure.apply(meter).stream().boxed())
                .toList();
        return Optional.of(values).filter(_ -> !values.isEmpty() && values.size() == meters.size());
    }
}
