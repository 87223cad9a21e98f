package sluice.app.params;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import sluice.filecoin.CircuitId;
import sluice.filecoin.RegisteredProof;
import sluice.filecoin.circuit.Circuits;
import sluice.filecoin.fixture.Fixtures;
import sluice.filecoin.request.CheckedRequest;
import sluice.groth16.blst.NativeMemory;
import sluice.groth16.params.Shifts;
import sluice.groth16.shape.Shape;

/** The shifts with which a circuit's parameters are prepared. */
final class CircuitShifts {
    private CircuitShifts() {}

    static Shifts of(CircuitId circuit, Shape shape) {
        return switch (circuit.kind()) {
            case POREP -> towardsEmptySector(circuit, shape);
            case SNAP -> Shifts.ofBits(shape);
            case WINDOW_POST, WINNING_POST -> Shifts.none(shape);
        };
    }

    /**
     * In a sector with no data, the two children at each level of tree D are one constant, whatever the challenge. So a
     * PoRep is shifted towards such a sector, which then needs no additions for that tree's rows.
     */
    private static Shifts towardsEmptySector(CircuitId circuit, Shape shape) {
        byte[] input = CheckedRequest.check(Fixtures.createEmpty(RegisteredProof.usual(circuit), 1))
                .partitionInput(0);
        try (Arena arena = Arena.ofShared()) {
            MemorySegment target =
                    NativeMemory.allocate(arena, shape.witnessLayout().bytes());
            return Shifts.towards(shape, Circuits.synthesize(circuit, input, target, Runnable::run, () -> {}));
        }
    }
}
