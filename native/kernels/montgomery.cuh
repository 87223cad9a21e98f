// Arithmetic modulo a prime p of N 32-bit limbs, with Montgomery's R = 2^(32 N).
// Every operand and every result is fully reduced, in [0, p).
#pragma once
#include "running_sum.cuh"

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

    DEVICE Montgomery operator*(Montgomery b) const { return times<Lanes::ALONE>(b); }

    // a b / R, in N^2 multiply-adds and a reduction. The running sum stays below 2^33 p.
    template <Lanes LANES> DEVICE Montgomery times(Montgomery b) const {
        RunningSum<P, LANES> sum;
        UNROLL for (int i = 0; i < N; i++) {
            sum.shift_and_add(limb, b.limb[i]);
            sum.end_row(i);
        }
        return finish(sum);
    }

    // a word / 2^32, in N multiply-adds and one row of a reduction.
    DEVICE Montgomery times_word(u32 word) const {
        RunningSum<P, Lanes::ALONE> sum;
        sum.shift_and_add(limb, word);
        sum.end_row(0);
        return finish(sum);
    }

    // (a b + c d) / R, in 2 N^2 multiply-adds and one reduction. The sum stays below 2^34 p.
    template <Lanes LANES>
    DEVICE static Montgomery dot(const Montgomery &a, const Montgomery &b, const Montgomery &c,
                                 const Montgomery &d) {
        static_assert(P::SPARE_BITS >= 2);
        RunningSum<P, LANES> sum;
        UNROLL for (int i = 0; i < N; i++) {
            sum.shift_and_add(a.limb, b.limb[i]);
            sum.add(c.limb, d.limb[i]);
            sum.end_row(i);
        }
        return finish(sum);
    }

    // a^2 / R, in N (N + 1) / 2 multiply-adds and a reduction: limb i meets itself and twice the
    // limbs above it. The running sum stays below 2^34 p.
    template <Lanes LANES = Lanes::ALONE> DEVICE Montgomery square() const {
        static_assert(P::SPARE_BITS >= 2);
        u32 row[N];
        UNROLL for (int j = 1; j < N; j++) { row[j] = limb[j] << 1 | limb[j - 1] >> 31; }
        RunningSum<P, LANES> sum;
        UNROLL for (int i = 0; i < N; i++) {
            row[i] = limb[i];
            if (i + 1 < N) {
                row[i + 1] = limb[i + 1] << 1;
            }
            sum.shift_and_add(row, limb[i], i);
            sum.end_row(i);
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

    template <Lanes LANES> DEVICE static Montgomery finish(const RunningSum<P, LANES> &sum) {
        Montgomery result;
        sum.shift_into(result.limb);
        return result.reduced();
    }
};
