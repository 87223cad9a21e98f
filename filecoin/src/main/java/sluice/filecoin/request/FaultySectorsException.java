package sluice.filecoin.request;

import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.stream.Collectors;
import sluice.groth16.SluiceException;

/** A PoSt in which some sectors' paths do not lead to their own comm_r. The message names every one of those. */
public final class FaultySectorsException extends SluiceException {
    private static final long serialVersionUID = 1L;
    private static final int REASONS_SHOWN = 3;

    private final transient List<Long> sectors;

    /**
     * @param reasons what failed first, for each faulty sector among {@code total}
     * @param mistake what is wrong with the request besides
     */
    FaultySectorsException(SortedMap<Long, String> reasons, int total, Optional<String> mistake) {
        super(message(reasons, total)
                + mistake.map(text -> "; besides, " + text).orElse(""));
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
