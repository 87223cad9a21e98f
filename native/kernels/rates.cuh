// Bare multiplication loops: the ceiling against which the other kernels are measured.
#pragma once
#include "fields.cuh"
#include "grid.cuh"

// 2 * rounds products a thread.
template <Lanes LANES, class F> DEVICE void multiply_repeatedly(F *values, u32 rounds) {
    F x = values[thread_index()];
    F y = x + x;
    for (u32 round = 0; round < rounds; round++) {
        x = x.template times<LANES>(y);
        y = y.template times<LANES>(x);
    }
    values[thread_index()] = y;
}

KERNEL(BLOCK, 1) fp_rate(Fp *values, u32 rounds) {
    multiply_repeatedly<Lanes::TOGETHER>(values, rounds);
}

KERNEL(BLOCK, 1) fr_rate(Fr *values, u32 rounds) {
    multiply_repeatedly<Lanes::ALONE>(values, rounds);
}
