// The additions of Pippenger's method: sorted bases into buckets, and buckets into one sum a bit.
#pragma once
#include "curve.cuh"
#include "sort.cuh"

// How many spills one thread merges; Buckets.java steps by the same.
constexpr u32 MERGE_FAN = 16;

// The sorted entries are cut into equal shares, one a thread, with no regard for where buckets end.
// So every thread does the same work, whatever the scalars are.
struct Shares {
    const u32 *ends;
    u32 buckets;
    u32 entries;
    u32 length;

    DEVICE Shares(const u32 *ends, u32 buckets, u32 threads)
        : ends(ends), buckets(buckets), entries(ends[buckets - 1]),
          length(max(8u, (entries + threads - 1) / threads)) {}

    DEVICE u32 start_of(u32 bucket) const { return bucket == 0 ? 0 : ends[bucket - 1]; }

    // The bucket that holds an entry, given that it is `low` or a later one.
    DEVICE u32 bucket_of(u32 entry, u32 low) const {
        u32 high = low;
        for (u32 leap = 1; ends[high] <= entry; leap *= 2) {
            low = high + 1;
            high = min(high + leap, buckets - 1);
        }
        while (low < high) {
            u32 middle = (low + high) / 2;
            if (ends[middle] <= entry) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }
};

// Adds each entry's base to its bucket: 8 M + 2 S an entry. A bucket belongs to the thread in whose
// share it starts. A thread that starts inside a bucket puts that part in its own spill.
template <class F>
DEVICE void fill_buckets(const Affine<F> *bases, const u32 *entries, const u32 *ends, u32 count,
                         Xyzz<F> *buckets, Xyzz<F> *spills) {
    Shares shares(ends, count, thread_count());
    u32 at = thread_index() * shares.length;
    u32 stop = min(at + shares.length, shares.entries);
    if (at >= stop) {
        return;
    }
    u32 bucket = shares.bucket_of(at, 0);
    u32 bucket_end = ends[bucket];
    bool owned = shares.start_of(bucket) == at;
    Xyzz<F> *home = owned ? buckets + bucket : spills + thread_index();
    Xyzz<F> total = {};
    if (owned) {
        total = *home;
    }
    for (; at < stop; at++) {
        u32 entry = entries[at];
        Affine<F> base = bases[entry & ~NEGATED];
        if (at == bucket_end) {
            *home = total;
            bucket = shares.bucket_of(at, bucket + 1);
            bucket_end = ends[bucket];
            home = buckets + bucket;
            total = *home;
        }
        if (entry & NEGATED) {
            base.y = -base.y;
        }
        add_affine(total, base);
    }
    *home = total;
}

// One level of the tree that adds spills to their buckets, with the grid of fill_buckets. The
// spills of a bucket are those of consecutive threads. This level merges those that lie `stride`
// apart, and where that leaves one, adds it to the bucket. Most buckets have one spill or none.
template <class F>
DEVICE void merge_spills(const u32 *ends, u32 count, u32 stride, Xyzz<F> *buckets,
                         Xyzz<F> *spills) {
    Shares shares(ends, count, thread_count());
    u32 thread = thread_index();
    u32 at = thread * shares.length;
    if (at >= shares.entries) {
        return;
    }
    u32 bucket = shares.bucket_of(at, 0);
    u32 first = shares.start_of(bucket) / shares.length + 1;
    u32 run = (ends[bucket] - 1) / shares.length + 1 - first;
    bool merged_before = stride > 1 && run <= stride;
    if (thread < first || merged_before || (thread - first) % (stride * MERGE_FAN) != 0) {
        return;
    }
    bool last_level = run <= stride * MERGE_FAN;
    Xyzz<F> *home = last_level ? buckets + bucket : spills + thread;
    Xyzz<F> total = *home;
    u32 stop = min(first + run, thread + stride * MERGE_FAN);
    for (u32 other = last_level ? thread : thread + stride; other < stop; other += stride) {
        total = sum(total, spills[other]);
    }
    *home = total;
}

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

// Gathers what the fold left: for each window the total, and then the sum for each bit.
template <class F>
DEVICE void gather_folded(const Xyzz<F> *buckets, u32 windows, u32 log_buckets, Xyzz<F> *sums) {
    u32 window = thread_index() / (log_buckets + 1);
    u32 place = thread_index() % (log_buckets + 1);
    if (window < windows) {
        sums[thread_index()] = buckets[(window << log_buckets) + ((1u << place) >> 1)];
    }
}
