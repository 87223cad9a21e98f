package sluice.groth16.curve;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import sluice.groth16.blst.Blst;
import sluice.groth16.blst.NativeFunction;

/** The pairing e(p, q) of a point of G1 and a point of G2, not yet evaluated. */
public record Pairing(Point p, Point q) {
    private static final int FP12_BYTES = 576;
    private static final NativeFunction ONE = Blst.query("fp12_one", 0);
    private static final NativeFunction MILLER_LOOP = Blst.procedure("miller_loop", 3);
    private static final NativeFunction MULTIPLY = Blst.procedure("fp12_mul", 3);
    private static final NativeFunction FINAL_VERIFY = Blst.predicate("fp12_finalverify", 2);

    public Pairing {
        if (p.curve() != Curve.G1 || q.curve() != Curve.G2) {
            throw new IllegalArgumentException("a pairing takes a point of G1, then one of G2");
        }
    }

    /** Whether this equals the product of the others. All share one final exponentiation. */
    public boolean equalsProductOf(List<Pairing> factors) {
        try (Arena arena = Arena.ofConfined()) {
            return FINAL_VERIFY.test(millerProduct(List.of(this), arena), millerProduct(factors, arena));
        }
    }

    private static long millerProduct(List<Pairing> factors, Arena arena) {
        long product = arena.allocate(FP12_BYTES, Long.BYTES)
                .copyFrom(MemorySegment.ofAddress(ONE.get()).reinterpret(FP12_BYTES))
                .address();
        long loop = arena.allocate(FP12_BYTES, Long.BYTES).address();
        for (Pairing factor : factors) {
            if (!factor.p.isInfinity() && !factor.q.isInfinity()) {
                MILLER_LOOP.call(loop, factor.q.copyTo(arena), factor.p.copyTo(arena));
                MULTIPLY.call(product, product, loop);
            }
        }
        return product;
    }
}
