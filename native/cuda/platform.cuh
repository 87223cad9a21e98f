// All that the kernels take from CUDA beyond its built-in names. The emulator has a header of the
// same name, so that the same kernels also build for a CPU.
#pragma once

using u32 = unsigned int;
using u64 = unsigned long long;

constexpr u32 WARP = 32;
// The block size of every kernel; Gpu.java launches with the same.
constexpr u32 BLOCK = 128;

#define DEVICE __device__ __forceinline__
// For what also runs at compile time, to fill tables.
#define CONSTANT __host__ __device__ __forceinline__ constexpr
// For large or rare routines, whose copies would crowd the instruction cache and slow the build.
#define OUTLINED static __device__ __noinline__
// An entry point for blocks of `threads`, with registers capped so that `blocks` fit a
// multiprocessor.
#define KERNEL(threads, blocks) extern "C" __global__ __launch_bounds__(threads, blocks) void
// An entry point that leaves the rest of a multiprocessor's registers to the kernels of other
// streams.
#define KERNEL_WITHIN(registers) extern "C" __global__ __maxnreg__(registers) void
#define UNROLL _Pragma("unroll")
#define ROLLED _Pragma("unroll 1")

// Whether the tensor cores have the instructions of weigh_bytes.cuh.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 800
constexpr bool WEIGHS_BYTES = false;
#else
constexpr bool WEIGHS_BYTES = true;
#endif

// Waits for every thread of the warp.
DEVICE bool any_in_warp(bool condition) { return __any_sync(~0u, condition); }

// For data that is not needed again soon, and so should be the first to leave the caches.

template <class T> DEVICE T read_once(const T *address) {
    T x;
    UNROLL for (u32 i = 0; i < sizeof(T) / sizeof(uint4); i++) {
        ((uint4 *)&x)[i] = __ldcs((const uint4 *)address + i);
    }
    return x;
}

template <class T> DEVICE void write_once(T *address, const T &x) {
    UNROLL for (u32 i = 0; i < sizeof(T) / sizeof(uint4); i++) {
        __stcs((uint4 *)address + i, ((const uint4 *)&x)[i]);
    }
}

// Carry chains. A chain is one *_first and then *_next calls, with no other chain in between.

DEVICE u32 add_first(u32 a, u32 b) {
    asm volatile("add.cc.u32 %0, %0, %1;" : "+r"(a) : "r"(b));
    return a;
}

DEVICE u32 add_next(u32 a, u32 b) {
    asm volatile("addc.cc.u32 %0, %0, %1;" : "+r"(a) : "r"(b));
    return a;
}

DEVICE u32 sub_first(u32 a, u32 b) {
    asm volatile("sub.cc.u32 %0, %0, %1;" : "+r"(a) : "r"(b));
    return a;
}

DEVICE u32 sub_next(u32 a, u32 b) {
    asm volatile("subc.cc.u32 %0, %0, %1;" : "+r"(a) : "r"(b));
    return a;
}

// (high, low) += a * b, in an addition chain. The assembler fuses each pair into one wide
// multiply-add, which is the unit in which the kernels' costs are given.

DEVICE void mad_first(u32 &low, u32 &high, u32 a, u32 b) {
    asm volatile("mad.lo.cc.u32 %0, %2, %3, %0; madc.hi.cc.u32 %1, %2, %3, %1;"
                 : "+r"(low), "+r"(high)
                 : "r"(a), "r"(b));
}

DEVICE void mad_next(u32 &low, u32 &high, u32 a, u32 b) {
    asm volatile("madc.lo.cc.u32 %0, %2, %3, %0; madc.hi.cc.u32 %1, %2, %3, %1;"
                 : "+r"(low), "+r"(high)
                 : "r"(a), "r"(b));
}

DEVICE void multiply_wide(u32 &low, u32 &high, u32 a, u32 b) {
    asm("{ .reg .u64 t; mul.wide.u32 t, %2, %3; mov.b64 {%0, %1}, t; }"
        : "=r"(low), "=r"(high)
        : "r"(a), "r"(b));
}

// x += y if the condition holds, in one instruction a limb.
template <int N> DEVICE void add_if(bool condition, u32 (&x)[N], const u32 (&y)[N]) {
    UNROLL for (int i = 0; i < N; i++) {
        if (i == 0) {
            asm volatile("{ .reg .pred p; setp.ne.u32 p, %2, 0; @p add.cc.u32 %0, %0, %1; }"
                         : "+r"(x[i])
                         : "r"(y[i]), "r"((u32)condition));
        } else {
            asm volatile("{ .reg .pred p; setp.ne.u32 p, %2, 0; @p addc.cc.u32 %0, %0, %1; }"
                         : "+r"(x[i])
                         : "r"(y[i]), "r"((u32)condition));
        }
    }
}
