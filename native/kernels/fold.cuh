// From buckets to one sum for each bit of their numbers, which the host doubles and adds.
#pragma once
#include "curve.cuh"
#include "grid.cuh"

// One level of the fold that leaves, in each window of 2^log_buckets, the sum of all its buckets in
// bucket 0, and in bucket 2^j the sum of those whose number has bit j. Levels run from
// bit = log_buckets - 1 down to 0. Each halves the block at 0 and the blocks at the higher powers
// of two, so the whole costs two additions a bucket, all of them parallel.
template <class F>
DEVICE void fold_buckets(Xyzz<F> *buckets, u32 windows, u32 log_buckets, u32 bit) {
    u32 blocks = log_buckets - bit;
    u32 block = (thread_index() >> bit) % blocks;
    u32 window = (thread_index() >> bit) / blocks;
    if (window >= windows) {
        return;
    }
    u32 start = block == 0 ? 0 : 1u << (bit + block);
    Xyzz<F> *low = buckets + (window << log_buckets) + start + (thread_index() & ((1u << bit) - 1));
    *low = sum(*low, low[1u << bit]);
}

// Gathers what the fold left: for each window the total, and then the sum for each bit. They come
// out as blst keeps Jacobian coordinates, so nothing waits for an inversion.
template <class F>
DEVICE void gather_folded(const Xyzz<F> *buckets, u32 windows, u32 log_buckets, F (*sums)[3]) {
    u32 window = thread_index() / (log_buckets + 1);
    u32 place = thread_index() % (log_buckets + 1);
    if (window < windows) {
        Xyzz<F> p = buckets[(window << log_buckets) + ((1u << place) >> 1)];
        sums[thread_index()][0] = times(p.x, p.zz).canonical();
        sums[thread_index()][1] = times(p.y, p.zzz).canonical();
        sums[thread_index()][2] = p.zz.canonical();
    }
}
