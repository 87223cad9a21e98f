package sluice.filecoin.request;

import java.util.List;
import java.util.SortedMap;
import java.util.stream.Collectors;
import sluice.groth16.SluiceException;

/** A PoSt in which some sectors' vanilla proofs do not hold. The message names every one of those sectors. */
public final class FaultySectorsException extends SluiceException {
    private static final long serialVersionUID = 1L;
    private static final int REASONS_SHOWN = 3;

    private final transient List<Long> sectors;

    /** @param reasons what failed first, for each faulty sector among {@code total} */
    FaultySectorsException(SortedMap<Long, String> reasons, int total) {
        super(message(reasons, total));
        this.sectors = List.copyOf(reasons.keySet());
    }

    /** The faulty sectors' numbers, unsigned and rising. */
    public List<Long> sectors() {
        return sectors;
    }

    private static String message(SortedMap<Long, String> reasons, int total) {
        String numbers = reasons.keySet().stream().map(Long::toUnsignedString).collect(Collectors.joining(", "));
        String shown = reasons.entrySet().stream()
                .limit(REASONS_SHOWN)
                .map(fault -> "sector " + Long.toUnsignedString(fault.getKey()) + ": " + fault.getValue())
                .collect(Collectors.joining("; ", "", reasons.size() > REASONS_SHOWN ? "; ..." : ""));
        return "faulty sectors, %d of %d: %s (%s)".formatted(reasons.size(), total, numbers, shown);
    }
}
