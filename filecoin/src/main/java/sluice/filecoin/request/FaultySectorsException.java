package sluice.filecoin.request;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import sluice.groth16.SluiceException;

/** A PoSt in which some sectors' vanilla proofs do not hold. The message names every one of those sectors. */
public final class FaultySectorsException extends SluiceException {
    private static final long serialVersionUID = 1L;
    private static final int REASONS_SHOWN = 3;

    private final transient SortedMap<Long, String> reasons;

    FaultySectorsException(SortedMap<Long, String> reasons, int sectors) {
        super(message(reasons, sectors));
        this.reasons = Collections.unmodifiableSortedMap(new TreeMap<>(reasons));
    }

    /** The faulty sectors' numbers, unsigned and rising. */
    public List<Long> sectors() {
        return List.copyOf(reasons.keySet());
    }

    /** What failed first, for each faulty sector. */
    public Map<Long, String> reasons() {
        return reasons;
    }

    private static String message(SortedMap<Long, String> reasons, int sectors) {
        String numbers = reasons.keySet().stream().map(Long::toUnsignedString).collect(Collectors.joining(", "));
        String shown = reasons.entrySet().stream()
                .limit(REASONS_SHOWN)
                .map(fault -> "sector " + Long.toUnsignedString(fault.getKey()) + ": " + fault.getValue())
                .collect(Collectors.joining("; ", "", reasons.size() > REASONS_SHOWN ? "; ..." : ""));
        return "faulty sectors, %d of %d: %s (%s)".formatted(reasons.size(), sectors, numbers, shown);
    }
}
