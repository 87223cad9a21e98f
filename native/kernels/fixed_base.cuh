// Many multiples of one point, for making test parameters.
#pragma once
#include "curve.cuh"
#include "grid.cuh"
#include "keys.cuh"

// table[w * 2^width + d] is d * 2^(w * width) times the point. One thread a scalar, and one
// addition a window.
template <class F>
DEVICE void multiply_fixed_base(const Affine<F> *table, u32 width, const Fr *scalars, u32 count,
                                Xyzz<F> *multiples) {
    u32 i = thread_index();
    if (i >= count) {
        return;
    }
    Fr scalar = scalars[i];
    Xyzz<F> multiple = {};
    for (u32 window = 0; window * width < SCALAR_BITS; window++) {
        Affine<F> entry = table[window << width | take_low_bits(scalar, width)];
        add_affine(multiple, entry);
    }
    multiples[i] = multiple;
}
