// Fp[u] / (u^2 + 1), the field of G2's coordinates, with the same operations as Fp.
#pragma once
#include "fields.cuh"

struct Fp2;
template <Lanes LANES = Lanes::ALONE> OUTLINED Fp2 times(Fp2 a, Fp2 b);
template <Lanes LANES = Lanes::ALONE> OUTLINED Fp2 squared(Fp2 a);

struct Fp2 {
    Fp c0, c1;

    DEVICE static Fp2 one() { return {Fp::one(), {}}; }
    DEVICE bool is_zero() const { return c0.is_zero() && c1.is_zero(); }
    DEVICE Fp2 operator+(const Fp2 &b) const { return {c0 + b.c0, c1 + b.c1}; }
    DEVICE Fp2 operator-(const Fp2 &b) const { return {c0 - b.c0, c1 - b.c1}; }
    DEVICE Fp2 operator-() const { return {-c0, -c1}; }
    DEVICE Fp2 operator*(const Fp2 &b) const { return times(*this, b); }
    DEVICE Fp2 square() const { return squared(*this); }

    template <Lanes LANES>
    DEVICE static Fp2 dot(const Fp2 &a, const Fp2 &b, const Fp2 &c, const Fp2 &d) {
        return times<LANES>(a, b) + times<LANES>(c, d);
    }
};

// Four products under two reductions: the cost of Karatsuba's three, with fewer additions.
template <Lanes LANES> OUTLINED Fp2 times(Fp2 a, Fp2 b) {
    return {Fp::dot<LANES>(a.c0, b.c0, a.c1, -b.c1), Fp::dot<LANES>(a.c0, b.c1, a.c1, b.c0)};
}

// Two products in Fp.
template <Lanes LANES> OUTLINED Fp2 squared(Fp2 a) {
    return {(a.c0 + a.c1).times<LANES>(a.c0 - a.c1), (a.c0 + a.c0).times<LANES>(a.c1)};
}

// The conjugate over the norm.
OUTLINED Fp2 inverse(Fp2 a) {
    Fp2 conjugate = {a.c0, -a.c1};
    return conjugate * Fp2{inverse((a * conjugate).c0), {}};
}
