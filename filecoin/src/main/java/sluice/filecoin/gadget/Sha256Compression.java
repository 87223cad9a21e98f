package sluice.filecoin.gadget;

import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import sluice.groth16.synthesis.ConstraintSystem;

/** SHA-256's compression function (FIPS 180-4, section 6.2.2), in about 26,000 rows. */
final class Sha256Compression {
    static final int BLOCK_WORDS = 16;
    static final List<Word> INITIAL_STATE = fractionsOfPrimeRoots(8, StrictMath::sqrt);

    private static final int ROUNDS = 64;
    private static final List<Word> ROUND_CONSTANTS = fractionsOfPrimeRoots(ROUNDS, StrictMath::cbrt);

    private final ConstraintSystem cs;
    private final WordAdder adder;

    private Sha256Compression(ConstraintSystem cs) {
        this.cs = cs;
        this.adder = new WordAdder(cs);
    }

    /** The state after a block. The state before is the initial one, or a result of this method. */
    static List<Word> compress(ConstraintSystem cs, List<Word> state, List<Word> block) {
        Sha256Compression compression = new Sha256Compression(cs);
        List<Word> next = compression.rounds(state, compression.schedule(block));
        compression.adder.flush();
        return next;
    }

    private Word[] schedule(List<Word> block) {
        Word[] w = block.toArray(new Word[ROUNDS]);
        for (int t = BLOCK_WORDS; t < ROUNDS; t++) {
            Word s0 = smallSigma(w[t - 15], 7, 18, 3);
            Word s1 = smallSigma(w[t - 2], 17, 19, 10);
            w[t] = adder.add(w[t - 16], s0, w[t - 7], s1);
        }
        return w;
    }

    /**
     * A round leaves its new a and e as lists of terms, which are added up where they are first needed. After the last
     * round that is in the final additions, which saves two.
     */
    private List<Word> rounds(List<Word> state, Word[] w) {
        Word[] aTerms = {state.get(0)};
        Word b = state.get(1);
        Word c = state.get(2);
        Word d = state.get(3);
        Word[] eTerms = {state.get(4)};
        Word f = state.get(5);
        Word g = state.get(6);
        Word h = state.get(7);
        for (int t = 0; t < ROUNDS; t++) {
            Word e = t == 0 ? eTerms[0] : adder.add(eTerms);
            Word s1 = bigSigma(e, 6, 11, 25);
            Word choice = Word.choose(cs, e, f, g);
            Word a = t == 0 ? aTerms[0] : adder.add(aTerms);
            Word s0 = bigSigma(a, 2, 13, 22);
            Word majority = Word.majority(cs, a, b, c);

            Word k = ROUND_CONSTANTS.get(t);
            eTerms = new Word[] {h, s1, choice, k, w[t], d};
            aTerms = new Word[] {h, s1, choice, k, w[t], s0, majority};
            h = g;
            g = f;
            f = e;
            d = c;
            c = b;
            b = a;
        }
        Word[][] terms = {aTerms, {b}, {c}, {d}, eTerms, {f}, {g}, {h}};
        Word[] next = new Word[terms.length];
        for (int i = 0; i < next.length; i++) {
            Word[] operands = Arrays.copyOf(terms[i], terms[i].length + 1);
            operands[terms[i].length] = state.get(i);
            next[i] = adder.add(operands);
        }
        return List.of(next);
    }

    private Word smallSigma(Word x, int first, int second, int shift) {
        return x.rotateRight(first).xor(cs, x.rotateRight(second)).xor(cs, x.shiftRight(shift));
    }

    private Word bigSigma(Word x, int first, int second, int third) {
        return x.rotateRight(first).xor(cs, x.rotateRight(second)).xor(cs, x.rotateRight(third));
    }

    /** The standard's constants: the first 32 bits after the point of a root of each of the first primes. */
    private static List<Word> fractionsOfPrimeRoots(int count, DoubleUnaryOperator root) {
        return IntStream.iterate(2, n -> n + 1)
                .filter(n -> IntStream.range(2, n).noneMatch(divisor -> n % divisor == 0))
                .limit(count)
                .mapToObj(prime -> Word.constant((int) (long) (root.applyAsDouble(prime) * 0x1p32)))
                .toList();
    }
}
