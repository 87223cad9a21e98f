// Bare multiplication loops: the ceiling against which the other kernels are measured.
#pragma once
#include "fp.cuh"
#include "grid.cuh"

DEVICE Fp bare_product(const Fp &a, const Fp &b) { return product<Lanes::TOGETHER>(a, b); }

DEVICE Fr bare_product(const Fr &a, const Fr &b) { return a * b; }

// 2 * rounds products a thread.
template <class F> DEVICE void multiply_repeatedly(F *values, u32 rounds) {
    F x = values[thread_index()];
    F y = x + x;
    for (u32 round = 0; round < rounds; round++) {
        x = bare_product(x, y);
        y = bare_product(y, x);
    }
    values[thread_index()] = y;
}

KERNEL(BLOCK, 1) fp_rate(Fp *values, u32 rounds) { multiply_repeatedly(values, rounds); }

KERNEL(BLOCK, 1) fr_rate(Fr *values, u32 rounds) { multiply_repeatedly(values, rounds); }
