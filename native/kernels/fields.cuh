// The two prime fields of BLS12-381. Constants are little-endian 32-bit limbs.
#pragma once
#include "montgomery.cuh"

struct FpParameters {
    static constexpr int LIMBS = 12;
    static constexpr int SPARE_BITS = 3;
    static constexpr bool LOOSE = true;
    static constexpr u32 NEGATED_INVERSE = 0xfffcfffd;

    static CONSTANT u32 modulus(int i) {
        constexpr u32 limbs[] = {0xffffaaab, 0xb9feffff, 0xb153ffff, 0x1eabfffe,
                                 0xf6b0f624, 0x6730d2a0, 0xf38512bf, 0x64774b84,
                                 0x434bacd7, 0x4b1ba7b6, 0x397fe69a, 0x1a0111ea};
        return limbs[i];
    }

    DEVICE static u32 r(int i) {
        constexpr u32 limbs[] = {0x0002fffd, 0x76090000, 0xc40c0002, 0xebf4000b,
                                 0x53c758ba, 0x5f489857, 0x70525745, 0x77ce5853,
                                 0xa256ec6d, 0x5c071a97, 0xfa80e493, 0x15f65ec3};
        return limbs[i];
    }

    DEVICE static u32 r_squared(int i) {
        constexpr u32 limbs[] = {0x1c341746, 0xf4df1f34, 0x09d104f1, 0x0a76e6a6,
                                 0x4c95b6d5, 0x8de5476c, 0x939d83c0, 0x67eb88a9,
                                 0xb519952d, 0x9a793e85, 0x92cae3aa, 0x11988fe5};
        return limbs[i];
    }
};

struct FrParameters {
    static constexpr int LIMBS = 8;
    static constexpr int SPARE_BITS = 1;
    static constexpr bool LOOSE = false;
    static constexpr u32 NEGATED_INVERSE = 0xffffffff;

    static CONSTANT u32 modulus(int i) {
        constexpr u32 limbs[] = {0x00000001, 0xffffffff, 0xfffe5bfe, 0x53bda402,
                                 0x09a1d805, 0x3339d808, 0x299d7d48, 0x73eda753};
        return limbs[i];
    }
};

// The field of coordinates. R is 9.8 p, so a product of factors below 2 p is below 1.5 p, and the
// sum of two such is below 1.9 p.
using Fp = Montgomery<FpParameters>;

// The field of scalars. Vectors hold plain values and constants are in Montgomery form, so that
// their product is plain again and nothing is ever converted.
using Fr = Montgomery<FrParameters>;
