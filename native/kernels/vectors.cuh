// Element-wise steps between the transforms, one thread an element. Memory bounds both.
#pragma once
#include "fields.cuh"
#include "grid.cuh"

// a = a b / R.
KERNEL(BLOCK, 1) multiply_vectors(Fr *a, const Fr *b, u32 count) {
    u32 i = thread_index();
    if (i < count) {
        Fr x = a[i], y = b[i];
        a[i] = x * y;
    }
}

// a = (factors[0] a + factors[1] b) / R.
KERNEL(BLOCK, 1) combine_vectors(Fr *a, const Fr *b, u32 count, const Fr *factors) {
    u32 i = thread_index();
    if (i < count) {
        Fr x = a[i], y = b[i];
        a[i] = x * factors[0] + y * factors[1];
    }
}
