// Bare multiplication loops: the ceiling against which the other kernels are measured.
#pragma once
#include "fp.cuh"
#include "grid.cuh"

// 2 * rounds products a thread.
template <class F, class Product>
DEVICE void multiply_repeatedly(F *values, u32 rounds, Product bare_product) {
    F x = values[thread_index()];
    F y = x + x;
    for (u32 round = 0; round < rounds; round++) {
        x = bare_product(x, y);
        y = bare_product(y, x);
    }
    values[thread_index()] = y;
}

KERNEL(BLOCK, 1) fp_rate(Fp *values, u32 rounds) {
    Together<true> lanes;
    multiply_repeatedly(values, rounds,
                        [&](const Fp &a, const Fp &b) { return product(a, b, lanes); });
}

KERNEL(BLOCK, 1) fr_rate(Fr *values, u32 rounds) {
    multiply_repeatedly(values, rounds, [](const Fr &a, const Fr &b) { return a * b; });
}
