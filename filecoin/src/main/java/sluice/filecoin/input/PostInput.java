package sluice.filecoin.input;

import java.util.List;
import sluice.filecoin.CircuitId;
import sluice.groth16.field.Fr;

/**
 * One partition of a WindowPoSt or WinningPoSt, with exactly {@link CircuitId#sectors} sectors: a short WindowPoSt
 * repeats its last, and a WinningPoSt has one copy of its sector for each challenge.
 */
public record PostInput(CircuitId circuit, List<Sector> sectors) implements PartitionInput {
    /** A sector with {@link CircuitId#challenges} leaves of its tree R. */
    public record Sector(Fr commR, Fr commC, Fr commRLast, List<Opening> openings) {}
}
