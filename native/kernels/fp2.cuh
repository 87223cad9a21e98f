// Fp[u] / (u^2 + 1), the field of G2's coordinates, with the same operations as Fp.
#pragma once
#include "inverse.cuh"

struct Fp2 {
    Fp c0, c1;

    DEVICE static Fp2 one() { return {Fp::one(), {}}; }
    DEVICE bool is_blank() const { return c0.is_blank() && c1.is_blank(); }
    DEVICE bool is_zero() const { return c0.is_zero() && c1.is_zero(); }
    DEVICE Fp2 canonical() const { return {c0.canonical(), c1.canonical()}; }
    DEVICE Fp2 operator+(const Fp2 &b) const { return {c0 + b.c0, c1 + b.c1}; }
    DEVICE Fp2 operator-(const Fp2 &b) const { return {c0 - b.c0, c1 - b.c1}; }
    DEVICE Fp2 operator-() const { return {-c0, -c1}; }
};

// Karatsuba's three products, combined before their two reductions, which both get less than
// 0.91 p R. A thread that reduces alone does so as it multiplies, and takes four products.
template <class Lanes = Alone> OUTLINED Fp2 times(Fp2 a, Fp2 b, Lanes lanes = {}) {
    if constexpr (ON_TENSOR_CORE<Lanes>) {
        Wide real = wide_product(a.c0, b.c0);
        Fp sum_a = a.c0.plain_sum(a.c1), sum_b = b.c0.plain_sum(b.c1);
        Wide imaginary = wide_product(a.c1, b.c1);
        Wide mixed = wide_product(sum_a, sum_b) - real - imaginary;
        return {reduced(real.raised() - imaginary, lanes), reduced(mixed, lanes)};
    } else {
        return {cross(a.c0, b.c0, a.c1, b.c1), Fp::dot(a.c0, b.c1, a.c1, b.c0)};
    }
}

// Two products in Fp, each with one factor below 4 p.
template <class Lanes = Alone> OUTLINED Fp2 squared(Fp2 a, Lanes lanes = {}) {
    return {times(a.c0.plain_sum(a.c1), a.c0 - a.c1, lanes),
            times(a.c0.plain_sum(a.c0), a.c1, lanes)};
}

template <class Lanes = Alone>
DEVICE Fp2 cross(const Fp2 &a, const Fp2 &b, const Fp2 &c, const Fp2 &d, const Lanes &lanes = {}) {
    return times(a, b, lanes) - times(c, d, lanes);
}

// The conjugate over the norm.
OUTLINED Fp2 inverse(Fp2 a) {
    Fp over_norm = inverse(squared(a.c0) + squared(a.c1));
    return {times(a.c0, over_norm), times(a.c1.plain_negative(), over_norm)};
}
