// CUDA's built-in names and the carry chains, for building the kernels as plain C++.
// driver.cpp runs one thread at a time, so atomics and barriers have nothing to do.
#pragma once
#include <algorithm>

using u32 = unsigned int;
using u64 = unsigned long long;
using std::max;
using std::min;

constexpr u32 BLOCK = 128;
constexpr bool WEIGHS_BYTES = true;

#define DEVICE inline
#define CONSTANT constexpr
#define OUTLINED static
#define KERNEL(threads, blocks) extern "C" void
#define KERNEL_WITHIN(registers) extern "C" void
#define UNROLL
#define ROLLED
#define __shared__

struct uint4 {
    u32 x, y, z, w;
};

inline struct {
    u32 x;
} threadIdx, blockIdx, blockDim, gridDim;

inline void __syncthreads() {}

inline bool any_in_warp(bool condition) { return condition; }

template <class T> T read_once(const T *address) { return *address; }

template <class T> void write_once(T *address, const T &x) { *address = x; }

inline uint4 __ldg(const uint4 *address) { return *address; }

inline u32 __popc(u32 x) { return __builtin_popcount(x); }

inline u32 __brev(u32 x) {
    u32 reversed = 0;
    for (int bit = 0; bit < 32; bit++) {
        reversed = reversed << 1 | (x >> bit & 1);
    }
    return reversed;
}

inline u32 __byte_perm(u32 low, u32 high, u32 selector) {
    u32 result = 0;
    for (int i = 0; i < 4; i++) {
        result |= (((u64)high << 32 | low) >> 8 * (selector >> 4 * i & 7) & 0xff) << 8 * i;
    }
    return result;
}

inline u32 __funnelshift_r(u32 low, u32 high, u32 shift) {
    return ((u64)high << 32 | low) >> shift % 32;
}

inline u32 atomicAdd(u32 *target, u32 x) { return (*target += x) - x; }

inline u32 atomicCAS(u32 *target, u32 expected, u32 x) {
    u32 found = *target;
    *target = found == expected ? x : found;
    return found;
}

inline void atomicMin(u32 *target, u32 x) { *target = min(*target, x); }

static bool carry;

inline u32 add_next(u32 a, u32 b) {
    u64 sum = (u64)a + b + carry;
    carry = sum >> 32;
    return sum;
}

inline u32 sub_next(u32 a, u32 b) {
    u64 difference = (u64)a - b - carry;
    carry = difference >> 32;
    return difference;
}

inline void mad_next(u32 &low, u32 &high, u32 a, u32 b) {
    u64 product = (u64)a * b;
    low = add_next(low, product);
    high = add_next(high, product >> 32);
}

inline u32 add_first(u32 a, u32 b) {
    carry = false;
    return add_next(a, b);
}

inline u32 sub_first(u32 a, u32 b) {
    carry = false;
    return sub_next(a, b);
}

inline void mad_first(u32 &low, u32 &high, u32 a, u32 b) {
    carry = false;
    mad_next(low, high, a, b);
}

inline void multiply_wide(u32 &low, u32 &high, u32 a, u32 b) {
    low = high = 0;
    mad_first(low, high, a, b);
}

template <int N> void add_if(bool condition, u32 (&x)[N], const u32 (&y)[N]) {
    for (int i = 0; i < N && condition; i++) {
        x[i] = i == 0 ? add_first(x[i], y[i]) : add_next(x[i], y[i]);
    }
}
