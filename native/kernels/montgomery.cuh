// Arithmetic modulo a prime p of N 32-bit limbs, with Montgomery's R = 2^(32 N).
//
// Every operand and every result is below a bound. That is p, or 2 p in a LOOSE field, which has
// the spare bits to leave out the subtraction that ends a product.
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

    static CONSTANT u32 twice_modulus(int i) {
        return P::modulus(i) << 1 | (i == 0 ? 0 : P::modulus(i - 1) >> 31);
    }

    // Whether every limb is zero.
    DEVICE bool is_blank() const {
        u32 any = 0;
        UNROLL for (int i = 0; i < N; i++) { any |= limb[i]; }
        return any == 0;
    }

    // The first limb nearly always decides.
    DEVICE bool is_zero() const {
        return (limb[0] == 0 || limb[0] == P::modulus(0)) && canonical().is_blank();
    }

    // Whether the limbs, which may hold anything, are below p.
    DEVICE bool is_canonical() const {
        Montgomery ignored;
        return ignored.set_difference(*this, from(P::modulus));
    }

    // From [0, 2 p) to [0, p).
    DEVICE Montgomery canonical() const { return less_if_above(from(P::modulus)); }

    DEVICE Montgomery operator+(const Montgomery &b) const {
        return plain_sum(b).less_if_above(from(bound));
    }

    DEVICE Montgomery operator-(const Montgomery &b) const { return minus(b, from(bound)); }

    // The difference, plus a multiple of p if it would be negative.
    DEVICE Montgomery minus(const Montgomery &b, const Montgomery &multiple) const {
        Montgomery d;
        bool negative = d.set_difference(*this, b);
        add_if(negative, d.limb, multiple.limb);
        return d;
    }

    DEVICE Montgomery operator-() const { return is_blank() ? *this : plain_negative(); }

    // These two may reach twice the bound, and the bound. They serve only as factors.

    DEVICE Montgomery plain_sum(const Montgomery &b) const {
        Montgomery sum;
        sum.limb[0] = add_first(limb[0], b.limb[0]);
        UNROLL for (int i = 1; i < N; i++) { sum.limb[i] = add_next(limb[i], b.limb[i]); }
        return sum;
    }

    DEVICE Montgomery plain_negative() const {
        Montgomery negative;
        negative.set_difference(from(bound), *this);
        return negative;
    }

    // a b / R, in 2 N^2 multiply-adds. It needs a b < p R, and a + p < R.
    DEVICE Montgomery operator*(Montgomery b) const {
        RunningSum<P> sum;
        UNROLL for (int i = 0; i < N; i++) {
            i == 0 ? sum.start(limb, b.limb[0]) : sum.shift_and_add(limb, b.limb[i]);
            sum.clear_low_limb();
        }
        return finish(sum);
    }

    // a word / 2^32, in 2 N multiply-adds.
    DEVICE Montgomery times_word(u32 word) const {
        RunningSum<P> sum;
        sum.start(limb, word);
        sum.clear_low_limb();
        return finish(sum);
    }

    // a k / 2^32, for a k of either sign.
    DEVICE Montgomery times_int(int k) const {
        Montgomery product = times_word(max(k, -k));
        return k < 0 ? -product : product;
    }

    // (a b + c d) / R, in 3 N^2 multiply-adds. The running sum stays below 5 p 2^32.
    DEVICE static Montgomery dot(const Montgomery &a, const Montgomery &b, const Montgomery &c,
                                 const Montgomery &d) {
        static_assert(P::SPARE_BITS >= 3);
        RunningSum<P> sum;
        UNROLL for (int i = 0; i < N; i++) {
            sum.shift_and_add(a.limb, b.limb[i]);
            sum.add(c.limb, d.limb[i]);
            sum.clear_low_limb();
        }
        return finish(sum);
    }

    // a^2 / R, in N (3 N + 1) / 2 multiply-adds. The running sum stays below 5 p 2^32.
    DEVICE Montgomery square() const {
        static_assert(P::SPARE_BITS >= 3);
        RunningSum<P> sum;
        UNROLL for (int i = 0; i < N; i++) {
            sum.shift_and_add(row_of_square(i).limb, limb[i], i);
            sum.clear_low_limb();
        }
        return finish(sum);
    }

    // What limb i meets in a square: itself and twice the limbs above it. Lower limbs are not set.
    DEVICE Montgomery row_of_square(int i) const {
        Montgomery row = *this;
        UNROLL for (int j = 1; j < N; j++) {
            if (j > i) {
                row.limb[j] = j == i + 1 ? limb[j] << 1 : limb[j] << 1 | limb[j - 1] >> 31;
            }
        }
        return row;
    }

  private:
    static CONSTANT u32 bound(int i) { return P::LOOSE ? twice_modulus(i) : P::modulus(i); }

    // Becomes a - b modulo R, and tells whether a is the smaller.
    DEVICE bool set_difference(const Montgomery &a, const Montgomery &b) {
        limb[0] = sub_first(a.limb[0], b.limb[0]);
        UNROLL for (int i = 1; i < N; i++) { limb[i] = sub_next(a.limb[i], b.limb[i]); }
        return sub_next(0, 0) != 0;
    }

    DEVICE Montgomery less_if_above(const Montgomery &step) const {
        Montgomery d;
        bool negative = d.set_difference(*this, step);
        UNROLL for (int i = 0; i < N; i++) { d.limb[i] = negative ? limb[i] : d.limb[i]; }
        return d;
    }

    DEVICE static Montgomery finish(const RunningSum<P> &sum) {
        Montgomery result;
        sum.shift_into(result.limb);
        return P::LOOSE ? result : result.canonical();
    }
};
