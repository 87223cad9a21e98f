// The products of the curve formulas, in Fp.
#pragma once
#include "wide.cuh"

enum class Lanes {
    // Each thread reduces its own product, in 144 multiply-adds.
    ALONE,
    // The whole warp multiplies at once, and its tensor core reduces, which leaves 12. On a card
    // that lacks the instructions, this is the same as ALONE.
    TOGETHER
};

template <Lanes LANES> constexpr bool ON_TENSOR_CORE = LANES == Lanes::TOGETHER && WEIGHS_BYTES;

template <Lanes LANES> DEVICE Fp product(const Fp &a, const Fp &b) {
    if constexpr (ON_TENSOR_CORE<LANES>) {
        return reduced(wide_product(a, b));
    } else {
        return a * b;
    }
}

// a b + c d, with one reduction.
template <Lanes LANES> DEVICE Fp dot(const Fp &a, const Fp &b, const Fp &c, const Fp &d) {
    if constexpr (ON_TENSOR_CORE<LANES>) {
        return reduced(wide_dot(a, b, c, d));
    } else {
        return Fp::dot(a, b, c, d);
    }
}

// The formulas call these two. Inlined, one addition is 55 KB of code, and warps wait for the
// instruction cache longer than the calls take.

template <Lanes LANES = Lanes::ALONE> OUTLINED Fp times(Fp a, Fp b) { return product<LANES>(a, b); }

template <Lanes LANES = Lanes::ALONE> OUTLINED Fp squared(Fp a) {
    if constexpr (ON_TENSOR_CORE<LANES>) {
        return reduced(wide_square(a));
    } else {
        return a.square();
    }
}

// a b - c d.
template <Lanes LANES = Lanes::ALONE>
DEVICE Fp cross(const Fp &a, const Fp &b, const Fp &c, const Fp &d) {
    return dot<LANES>(a, b, c, d.plain_negative());
}
