// The products of the curve formulas, in Fp.
#pragma once
#include "wide.cuh"
#include <type_traits>

// A product is told how the lanes of its warp work, by a value of one of these types.

// Each thread reduces its own product, in 144 multiply-adds.
struct Alone {};

// The whole warp multiplies at once, and its tensor core reduces, which leaves 12. On a card that
// lacks the instructions, this is the same as Alone.
template <bool COPIES = false>
using Together = std::conditional_t<WEIGHS_BYTES, ByteWeigher<ByteWeights, COPIES>, Alone>;

template <class Lanes> constexpr bool ON_TENSOR_CORE = !std::is_same_v<Lanes, Alone>;

template <class Lanes> DEVICE Fp product(const Fp &a, const Fp &b, const Lanes &lanes) {
    if constexpr (ON_TENSOR_CORE<Lanes>) {
        return reduced(wide_product(a, b), lanes);
    } else {
        return a * b;
    }
}

// a b + c d, with one reduction.
template <class Lanes>
DEVICE Fp dot(const Fp &a, const Fp &b, const Fp &c, const Fp &d, const Lanes &lanes) {
    if constexpr (ON_TENSOR_CORE<Lanes>) {
        return reduced(wide_dot(a, b, c, d), lanes);
    } else {
        return Fp::dot(a, b, c, d);
    }
}

// The formulas call these two. Inlined, one addition is 55 KB of code, and warps wait for the
// instruction cache longer than the calls take.

template <class Lanes = Alone> OUTLINED Fp times(Fp a, Fp b, Lanes lanes = {}) {
    return product(a, b, lanes);
}

template <class Lanes = Alone> OUTLINED Fp squared(Fp a, Lanes lanes = {}) {
    if constexpr (ON_TENSOR_CORE<Lanes>) {
        return reduced(wide_square(a), lanes);
    } else {
        return a.square();
    }
}

// The bucket additions in G1 have only two squares, and the cache has room for both.
DEVICE Fp squared(const Fp &a, const ByteWeigher<ByteWeights, true> &lanes) {
    return reduced(wide_square(a), lanes);
}

// a b - c d.
template <class Lanes = Alone>
DEVICE Fp cross(const Fp &a, const Fp &b, const Fp &c, const Fp &d, const Lanes &lanes = {}) {
    return dot(a, b, c, d.plain_negative(), lanes);
}
