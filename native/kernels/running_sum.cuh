// The inside of a Montgomery product modulo a prime p of N 32-bit limbs: its rows, and two ways to
// divide their sum by R = 2^(32 N).
#pragma once
#include <platform.cuh>
#include <weigh_bytes.cuh>

enum class Lanes {
    // Each thread reduces its own product, in N^2 multiply-adds.
    ALONE,
    // The whole warp multiplies at once, and its tensor core reduces, which leaves N multiply-adds.
    // It is for N = 12 only: at N = 8 moving the bytes costs all that it saves.
    TOGETHER
};

// What each byte of the low N - 1 limbs is worth after a division by 2^(32 (N - 1)), modulo p.
template <class P> struct ByteWeights {
    static constexpr int N = P::LIMBS;
    u32 weights[4 * N][N] = {};

    CONSTANT ByteWeights() {
        u32 power[N + 1] = {1};
        for (int bit = 32 * (N - 1) - 1; bit >= 0; bit--) {
            u64 total = 0;
            for (int i = 0, odd = power[0] & 1; i < N; i++) {
                power[i] = total = (total >> 32) + power[i] + (odd ? P::modulus(i) : 0);
            }
            for (int i = 0; i < N; i++) {
                weights[bit / 8][i] = power[i] = power[i] >> 1 | power[i + 1] << 31;
            }
        }
    }
};

// The running sum of a word-by-word Montgomery product (Koc's CIOS), which must stay below
// 2^(32 (N + 1)). A wide multiply-add wants an aligned pair of registers, so the sum is kept as
// even + odd * 2^32: products of even limbs go to the first, and those of odd limbs to the second
// (Emmart, Luitjens, Weems and Woolley, "Optimizing modular multiplication for NVIDIA's Maxwell
// GPUs").
template <class P, Lanes LANES> class RunningSum {
    static constexpr int N = P::LIMBS;
    u32 even[N] = {};
    u32 odd[N] = {};
    u32 set_aside[N] = {};

    // The carry out of the even half belongs to the top limb of the odd half.
    DEVICE void close_even_chain() { odd[N - 1] = add_next(odd[N - 1], 0); }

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

    // Adds the multiple of p that makes the low limb zero.
    DEVICE void clear_low_limb() {
        // The modulus of Fr ends in the limbs 2^32 - 1 and 1, whose products need no multiplier.
        // Written as a plain negation, m would keep the assembler from fusing the other products.
        constexpr bool cheap = P::NEGATED_INVERSE == 0xffffffff;
        u32 m = cheap ? add_first(~even[0], 1) : even[0] * P::NEGATED_INVERSE;
        if (cheap) {
            u32 high = add_next(m, 0xffffffff);
            odd[0] = add_first(odd[0], even[0]);
            odd[1] = add_next(odd[1], high);
        } else {
            mad_first(odd[0], odd[1], P::modulus(1), m);
        }
        UNROLL for (int j = 3; j < N; j += 2) { mad_next(odd[j - 1], odd[j], P::modulus(j), m); }
        if (cheap) {
            even[0] = add_first(even[0], m);
            even[1] = add_next(even[1], 0);
        } else {
            mad_first(even[0], even[1], P::modulus(0), m);
        }
        UNROLL for (int j = 2; j < N; j += 2) { mad_next(even[j], even[j + 1], P::modulus(j), m); }
        close_even_chain();
    }

    // Adds a number below 2^14 p that is congruent to what the shifts made of those limbs.
    DEVICE void add_set_aside() {
        u32 worth[N], overflows[4];
        weigh_bytes<ByteWeights<P>>(set_aside, worth, overflows);
        even[0] = add_first(even[0], worth[0]);
        UNROLL for (int j = 1; j < N; j++) { even[j] = add_next(even[j], worth[j]); }
        close_even_chain();
        odd[2] = add_first(odd[2], overflows[0]);
        UNROLL for (int j = 3; j < N; j++) {
            odd[j] = add_next(odd[j], j % 3 == 2 ? overflows[j / 3] : 0);
        }
    }

  public:
    // sum = sum / 2^32 + v * word, rounded down. Limbs of v below `from` count as zero and cost no
    // multiplication.
    DEVICE void shift_and_add(const u32 (&v)[N], u32 word, int from = 0) {
        u32 straggler = even[1];
        UNROLL for (int j = 0; j < N; j++) {
            u32 lowered = j + 2 < N ? even[j + 2] : 0;
            even[j] = odd[j];
            odd[j] = lowered;
        }
        even[0] = add_first(even[0], straggler);
        UNROLL for (int j = 1; j < N; j += 2) {
            if (j >= from) {
                mad_next(odd[j - 1], odd[j], v[j], word);
            } else {
                odd[j - 1] = add_next(odd[j - 1], 0);
                odd[j] = add_next(odd[j], 0);
            }
        }
        add_even_limbs(v, word, from);
    }

    // sum += v * word.
    DEVICE void add(const u32 (&v)[N], u32 word) {
        mad_first(odd[0], odd[1], v[1], word);
        UNROLL for (int j = 3; j < N; j += 2) { mad_next(odd[j - 1], odd[j], v[j], word); }
        add_even_limbs(v, word, 0);
    }

    // Disposes of the low limb after each of the N rows.
    DEVICE void end_row(int row) {
        if constexpr (LANES == Lanes::TOGETHER) {
            if (row < N - 1) {
                set_aside[row] = even[0];
                return;
            }
            add_set_aside();
        }
        clear_low_limb();
    }

    // Writes sum / 2^32, for a sum whose low limb is zero.
    DEVICE void shift_into(u32 (&result)[N]) const {
        result[0] = add_first(odd[0], even[1]);
        UNROLL for (int j = 1; j < N; j++) {
            result[j] = add_next(odd[j], j + 1 < N ? even[j + 1] : 0);
        }
    }
};
