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

template <class F> DEVICE Affine<F> signed_base(const Affine<F> *bases, u32 entry) {
    Affine<F> base = bases[entry & ~NEGATED];
    if (entry & NEGATED) {
        base.y = -base.y;
    }
    return base;
}

// Adds each entry's base to its bucket: 8 M + 2 S an entry. A bucket belongs to the thread in whose
// share it starts. A thread that starts inside a bucket puts that part in its own spill.
//
// Each thread walks alone to its next entry that needs arithmetic, and then the warp adds together.
// A thread that has finished goes through the motions until all have.
template <class F>
DEVICE void fill_buckets(const Affine<F> *bases, const u32 *entries, const u32 *ends, u32 count,
                         Xyzz<F> *buckets, Xyzz<F> *spills) {
    Shares shares(ends, count, thread_count());
    u32 at = thread_index() * shares.length;
    u32 stop = min(at + shares.length, shares.entries);
    // The next entry and the next bucket's end are read early, so that a step waits for memory
    // once.
    u32 entry = 0, bucket = 0, bucket_end = 0, next_end = 0;
    Xyzz<F> *home = nullptr;
    Xyzz<F> total = {};
    if (at < stop) {
        bucket = shares.bucket_of(at, 0);
        bucket_end = ends[bucket];
        next_end = ends[min(bucket + 1, count - 1)];
        entry = entries[at];
        bool owned = shares.start_of(bucket) == at;
        home = owned ? buckets + bucket : spills + thread_index();
        if (owned) {
            total = *home;
        }
    }
    while (true) {
        Affine<F> base = {};
        bool adding = false;
        for (; at < stop && !adding; at++) {
            u32 next_entry = entries[min(at + 1, stop - 1)];
            if (at == bucket_end) {
                *home = total;
                bool skips = next_end == at;
                bucket = skips ? shares.bucket_of(at, bucket + 2) : bucket + 1;
                bucket_end = skips ? ends[bucket] : next_end;
                next_end = ends[min(bucket + 1, count - 1)];
                home = buckets + bucket;
                total = *home;
            }
            base = signed_base(bases, entry);
            entry = next_entry;
            if (total.is_identity()) {
                total = lifted(base);
            } else {
                adding = !base.is_identity();
            }
        }
        if (home && !adding) {
            *home = total;
            home = nullptr;
        }
        if (!any_in_warp(adding)) {
            return;
        }
        Meeting meeting = add_if_apart<Lanes::TOGETHER>(total, base);
        if (adding && meeting != Meeting::APART) {
            total = sum_on_meeting(meeting, signed_base(bases, entries[at - 1]));
        }
    }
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
