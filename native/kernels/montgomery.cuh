// Arithmetic modulo a prime p of N 32-bit limbs, with Montgomery's R = 2^(32 N).
// Every operand and every result is fully reduced, in [0, p).
#pragma once
#include <platform.cuh>

// The running sum of a word-by-word Montgomery product (Koc's CIOS), which must stay below
// 2^(32 (N + 1)). A wide multiply-add wants an aligned pair of registers, so the sum is kept as
// even + odd * 2^32: products of even limbs go to the first, and those of odd limbs to the second
// (Emmart, Luitjens, Weems and Woolley, "Optimizing modular multiplication for NVIDIA's Maxwell
// GPUs").
template <class P> class RunningSum {
    static constexpr int N = P::LIMBS;
    u32 even[N] = {};
    u32 odd[N] = {};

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

  public:
    // sum = sum / 2^32 + v * word, for a sum whose low limb is zero. Limbs of v below `from` count
    // as zero and cost no multiplication.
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

    // Writes sum / 2^32, for a sum whose low limb is zero.
    DEVICE void shift_into(u32 (&result)[N]) const {
        result[0] = add_first(odd[0], even[1]);
        UNROLL for (int j = 1; j < N; j++) {
            result[j] = add_next(odd[j], j + 1 < N ? even[j + 1] : 0);
        }
    }
};

template <class P> struct alignas(16) Montgomery {
    static constexpr int N = P::LIMBS;
    u32 limb[N];

    template <class Limbs> DEVICE static Montgomery from(Limbs limbs) {
        Montgomery x;
        UNROLL for (int i = 0; i < N; i++) { x.limb[i] = limbs(i); }
        return x;
    }

    DEVICE static Montgomery one() { return from(P::r); }

    DEVICE bool is_zero() const {
        u32 any = 0;
        UNROLL for (int i = 0; i < N; i++) { any |= limb[i]; }
        return any == 0;
    }

    // Whether the limbs, which may hold anything, are below p.
    DEVICE bool is_reduced() const {
        Montgomery ignored;
        return minus_modulus(ignored) != 0;
    }

    DEVICE Montgomery operator+(const Montgomery &b) const {
        Montgomery sum;
        sum.limb[0] = add_first(limb[0], b.limb[0]);
        UNROLL for (int i = 1; i < N; i++) { sum.limb[i] = add_next(limb[i], b.limb[i]); }
        return sum.reduced();
    }

    DEVICE Montgomery operator-(const Montgomery &b) const {
        Montgomery d;
        d.limb[0] = sub_first(limb[0], b.limb[0]);
        UNROLL for (int i = 1; i < N; i++) { d.limb[i] = sub_next(limb[i], b.limb[i]); }
        u32 negative = sub_next(0, 0);
        d.limb[0] = add_first(d.limb[0], P::modulus(0) & negative);
        UNROLL for (int i = 1; i < N; i++) {
            d.limb[i] = add_next(d.limb[i], P::modulus(i) & negative);
        }
        return d;
    }

    DEVICE Montgomery operator-() const { return Montgomery{} - *this; }

    // a b / R, in 2 N^2 multiply-adds. The running sum stays below 2^33 p.
    DEVICE Montgomery operator*(Montgomery b) const {
        RunningSum<P> sum;
        UNROLL for (int i = 0; i < N; i++) {
            sum.shift_and_add(limb, b.limb[i]);
            sum.clear_low_limb();
        }
        return finish(sum);
    }

    // (a b + c d) / R with one reduction, in 3 N^2 multiply-adds. The running sum stays below 2^34
    // p.
    DEVICE static Montgomery dot(const Montgomery &a, const Montgomery &b, const Montgomery &c,
                                 const Montgomery &d) {
        static_assert(P::SPARE_BITS >= 2);
        RunningSum<P> sum;
        UNROLL for (int i = 0; i < N; i++) {
            sum.shift_and_add(a.limb, b.limb[i]);
            sum.add(c.limb, d.limb[i]);
            sum.clear_low_limb();
        }
        return finish(sum);
    }

    // a^2 / R, in N (N + 1) / 2 + N^2 multiply-adds: limb i meets itself and twice the limbs above
    // it. The running sum stays below 2^34 p.
    DEVICE Montgomery square() const {
        static_assert(P::SPARE_BITS >= 2);
        u32 row[N];
        UNROLL for (int j = 1; j < N; j++) { row[j] = limb[j] << 1 | limb[j - 1] >> 31; }
        RunningSum<P> sum;
        UNROLL for (int i = 0; i < N; i++) {
            row[i] = limb[i];
            if (i + 1 < N) {
                row[i + 1] = limb[i + 1] << 1;
            }
            sum.shift_and_add(row, limb[i], i);
            sum.clear_low_limb();
        }
        return finish(sum);
    }

  private:
    // Writes this - p, and returns all ones if that is negative and otherwise zero.
    DEVICE u32 minus_modulus(Montgomery &d) const {
        d.limb[0] = sub_first(limb[0], P::modulus(0));
        UNROLL for (int i = 1; i < N; i++) { d.limb[i] = sub_next(limb[i], P::modulus(i)); }
        return sub_next(0, 0);
    }

    // From [0, 2 p) to [0, p).
    DEVICE Montgomery reduced() const {
        Montgomery d;
        bool negative = minus_modulus(d) != 0;
        UNROLL for (int i = 0; i < N; i++) { d.limb[i] = negative ? limb[i] : d.limb[i]; }
        return d;
    }

    DEVICE static Montgomery finish(const RunningSum<P> &sum) {
        Montgomery result;
        sum.shift_into(result.limb);
        return result.reduced();
    }
};
