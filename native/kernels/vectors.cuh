// Element-wise steps between the transforms, one thread an element. Memory bounds them all. The
// result may take either operand's place.
#pragma once
#include "fields.cuh"
#include "grid.cuh"

KERNEL(BLOCK, 1) add_vectors(const Fr *a, const Fr *b, Fr *result, u32 count) {
    u32 i = thread_index();
    if (i < count) {
        Fr x = a[i], y = b[i];
        result[i] = x + y;
    }
}

// a b / R.
KERNEL(BLOCK, 1) multiply_vectors(const Fr *a, const Fr *b, Fr *result, u32 count) {
    u32 i = thread_index();
    if (i < count) {
        Fr x = a[i], y = b[i];
        result[i] = x * y;
    }
}

// (factors[0] a + factors[1] b) / R.
KERNEL(BLOCK, 1)
combine_vectors(const Fr *a, const Fr *b, Fr *result, u32 count, const Fr *factors) {
    u32 i = thread_index();
    if (i < count) {
        Fr x = a[i], y = b[i];
        result[i] = x * factors[0] + y * factors[1];
    }
}
