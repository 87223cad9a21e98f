// The shape of a launch. Kernels are one-dimensional, with fewer than 2^32 threads.
#pragma once
#include <platform.cuh>

DEVICE u32 thread_index() { return blockIdx.x * blockDim.x + threadIdx.x; }

DEVICE u32 thread_count() { return gridDim.x * blockDim.x; }

// The low `bits` bits of x in reverse order, for bits from 0 to 32.
DEVICE u32 reverse_bits(u32 x, u32 bits) { return (u64)__brev(x) >> (32 - bits); }
