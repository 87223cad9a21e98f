package sluice.groth16.prover;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import sluice.groth16.Loops;
import sluice.groth16.field.Domain;
import sluice.groth16.field.Fr;
import sluice.groth16.field.FrVector;
import sluice.groth16.field.Transform;
import sluice.groth16.shape.Rows;

/**
 * The polynomial h = (a·b - c) / (x^n - 1), in six transforms where the textbook takes seven.
 *
 * <p>Multiplying on the coset of g gives a·b modulo x^n - g^n, which is c + (g^n - 1)·h. So c is subtracted as
 * coefficients and never goes to the coset. Its values are taken to be a·b row by row, without reading the C matrix: a
 * witness for which that is false gives a proof that fails its check either way.
 */
final class Quotient {
    private static final int GRAIN = 1 << 13;

    private final Domain domain;
    private final Transform transform;
    private final FrVector a;
    private final FrVector b;
    private final FrVector c;

    /** Takes three vectors of the domain's size from the arena, and serves one witness. */
    Quotient(Domain domain, Transform transform, Arena arena) {
        this.domain = domain;
        this.transform = transform;
        this.a = new FrVector(arena, domain.size());
        this.b = new FrVector(arena, domain.size());
        this.c = new FrVector(arena, domain.size());
    }

    void evaluateRows(Rows rows, int count, Loops loops) {
        loops.forRanges(count, GRAIN, (from, to) -> {
            for (int row = (int) from; row < to; row++) {
                long place = domain.reverse(row);
                a.set(place, rows.a(row));
                b.set(place, rows.b(row));
                c.setProduct(place, a, place, b, place);
            }
        });
    }

    /** The n - 1 coefficients of h as canonical scalars, lowest first. */
    MemorySegment divide(Loops loops) {
        moveToCoset(a, loops);
        moveToCoset(b, loops);
        loops.forRanges(domain.size(), GRAIN, (from, to) -> {
            for (long i = from; i < to; i++) {
                a.multiply(i, b, i);
            }
        });
        transform.interpolate(a, loops);
        transform.interpolate(c, loops);

        Fr scale = domain.vanishingAt(Domain.GENERATOR)
                .multiply(Fr.of(domain.size()))
                .inverse();
        Fr unshift = Domain.GENERATOR.inverse();
        b.set(0, scale);
        loops.forRanges(domain.size(), GRAIN, (from, to) -> {
            a.multiplyByPowers(from, to, unshift.pow(from), unshift);
            for (long i = from; i < to; i++) {
                a.subtract(i, c, i);
                a.multiply(i, b, 0);
                a.setCanonical(i, a, i);
            }
        });
        return a.bytes(domain.size() - 1);
    }

    private void moveToCoset(FrVector values, Loops loops) {
        Fr scale = Fr.of(domain.size()).inverse();
        transform.interpolate(values, loops);
        loops.forRanges(
                domain.size(),
                GRAIN,
                (from, to) -> values.multiplyByPowers(
                        from, to, Domain.GENERATOR.pow(from).multiply(scale), Domain.GENERATOR));
        transform.evaluate(values, loops);
    }
}
