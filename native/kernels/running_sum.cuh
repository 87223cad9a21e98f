// The inside of a Montgomery product that one thread makes alone, modulo a prime p of N 32-bit
// limbs.
#pragma once
#include <platform.cuh>

// The running sum of a word-by-word Montgomery product (Koc's CIOS). It must stay below
// 2^(32 (N + 1)), unless it is ROOMY: then it counts the carries out of that, at one more addition
// a row. A wide multiply-add wants an aligned pair of registers, so the sum is kept as
// even + odd * 2^32: products of even limbs go to the first, and those of odd limbs to the second
// (Emmart, Luitjens, Weems and Woolley, "Optimizing modular multiplication for NVIDIA's Maxwell
// GPUs").
template <class P, bool ROOMY = false> class RunningSum {
    static constexpr int N = P::LIMBS;
    u32 even[N + 1] = {};
    u32 odd[N + 1] = {};

    DEVICE void close_even_chain() {
        u32 &top = ROOMY ? even[N] : odd[N - 1];
        top = add_next(top, 0);
    }

    DEVICE void close_odd_chain() {
        if (ROOMY) {
            odd[N] = add_next(odd[N], 0);
        }
    }

    DEVICE void add_even_limbs(const u32 (&v)[N], u32 word, int from) {
        int first = from + from % 2;
        if (first < N) {
            mad_first(even[first], even[first + 1], v[first], word);
            UNROLL for (int j = 2; j < N; j += 2) {
                if (j > first) {
                    mad_next(even[j], even[j + 1], v[j], word);
                }
            }
            close_even_chain();
        }
    }

    // Divides by 2^32, but for a carry into the second limb, which starts a chain.
    DEVICE void shift() {
        u32 straggler = even[1];
        UNROLL for (int j = 0; j <= N; j++) {
            u32 lowered = j + 2 <= N ? even[j + 2] : 0;
            even[j] = odd[j];
            odd[j] = lowered;
        }
        even[0] = add_first(even[0], straggler);
    }

    // The modulus of Fr ends in the limbs 2^32 - 1 and 1, whose products need no multiplier.
    static constexpr bool CHEAP = P::NEGATED_INVERSE == 0xffffffff;

  public:
    // sum = sum / 2^32 + v * word, rounded down. Limbs of v below `from` count as zero and cost no
    // multiplication.
    DEVICE void shift_and_add(const u32 (&v)[N], u32 word, int from = 0) {
        shift();
        UNROLL for (int j = 1; j < N; j += 2) {
            if (j >= from) {
                mad_next(odd[j - 1], odd[j], v[j], word);
            } else {
                odd[j - 1] = add_next(odd[j - 1], 0);
                odd[j] = add_next(odd[j], 0);
            }
        }
        close_odd_chain();
        add_even_limbs(v, word, from);
    }

    // sum = v * word, for a sum that has had nothing yet.
    DEVICE void start(const u32 (&v)[N], u32 word) {
        UNROLL for (int j = 0; j < N; j += 2) {
            multiply_wide(even[j], even[j + 1], v[j], word);
            multiply_wide(odd[j], odd[j + 1], v[j + 1], word);
        }
    }

    // sum += v * word.
    DEVICE void add(const u32 (&v)[N], u32 word) {
        mad_first(odd[0], odd[1], v[1], word);
        UNROLL for (int j = 3; j < N; j += 2) { mad_next(odd[j - 1], odd[j], v[j], word); }
        close_odd_chain();
        add_even_limbs(v, word, 0);
    }

    // Adds the multiple of p that makes the low limb zero, and in Fr a carry into the second limb.
    DEVICE void clear_low_limb(u32 carry = 0) {
        // Written as a plain negation, m would keep the assembler from fusing the other products.
        u32 m = CHEAP ? add_first(~even[0], 1) : even[0] * P::NEGATED_INVERSE;
        if (CHEAP) {
            u32 high = add_next(m, 0xffffffff);
            odd[0] = add_first(odd[0], even[0]);
            odd[1] = add_next(odd[1], high);
        } else {
            mad_first(odd[0], odd[1], P::modulus(1), m);
        }
        UNROLL for (int j = 3; j < N; j += 2) { mad_next(odd[j - 1], odd[j], P::modulus(j), m); }
        close_odd_chain();
        if (CHEAP) {
            even[0] = add_first(even[0], m);
            even[1] = add_next(even[1], carry);
        } else {
            mad_first(even[0], even[1], P::modulus(0), m);
        }
        UNROLL for (int j = 2; j < N; j += 2) { mad_next(even[j], even[j + 1], P::modulus(j), m); }
        close_even_chain();
    }

    // A row of the reduction with no product before it.
    DEVICE void shift_and_clear() {
        static_assert(CHEAP);
        shift();
        clear_low_limb(add_next(0, 0));
    }

    // Writes sum / 2^32, for a sum below 2^(32 (N + 1)) whose low limb is zero.
    DEVICE void shift_into(u32 (&result)[N]) const {
        result[0] = add_first(odd[0], even[1]);
        UNROLL for (int j = 1; j < N; j++) { result[j] = add_next(odd[j], even[j + 1]); }
    }
};
