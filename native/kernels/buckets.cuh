// The additions of Pippenger's method: sorted bases into buckets.
#pragma once
#include "keys.cuh"
#include "parked.cuh"

// How many spills one thread merges; Buckets.java steps by the same.
constexpr u32 MERGE_FAN = 8;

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

// Where a thread stands in its share. The next entry and the next bucket's end are read early, so
// that a step waits for memory once.
struct alignas(8) Cursor {
    u32 at, stop;
    u32 entry;
    u32 bucket, bucket_end, next_end;
};

// Adds each entry's base to its bucket: 8 M + 2 S an entry. A bucket belongs to the thread in whose
// share it starts. A thread that starts inside a bucket puts that part in its own spill.
//
// Each thread walks alone to its next entry that needs arithmetic, and then the warp adds together.
// A thread that has finished goes through the motions until all have. Its total and its cursor wait
// in shared memory, since the products need the registers.
template <class F>
DEVICE void fill_buckets(const Affine<F> *bases, const u32 *entries, const u32 *ends, u32 count,
                         Xyzz<F> *buckets, Xyzz<F> *spills, u32 *first_buckets) {
    // In G2 the totals leave no shared memory for a copy of the weights.
    Together<std::is_same_v<F, Fp>> lanes;
    Shares shares(ends, count, thread_count());
    u32 start = thread_index() * shares.length;
    u32 stop = min(start + shares.length, shares.entries);
    bool working = start < stop;
    if (!any_in_warp(working)) {
        return;
    }
    u32 first = first_buckets[thread_index()] = working ? shares.bucket_of(start, 0) : 0;
    bool spilling = shares.start_of(first) != start;
    __shared__ Cursor cursors[BLOCK];
    cursors[threadIdx.x] = {start,
                            stop,
                            entries[min(start, stop - 1)],
                            first,
                            min(ends[first], stop),
                            ends[min(first + 1, count - 1)]};
    __shared__ Parking<F> parking[3];
    ParkedXyzz<F> total(parking);
    total = spilling ? Xyzz<F>{} : buckets[first];
    while (true) {
        Cursor now = cursors[threadIdx.x];
        Affine<F> base;
        bool trivial;
        do {
            base = read_once(bases + (now.entry & ~NEGATED));
            bool negated = now.entry & NEGATED;
            now.entry = entries[min(now.at + 1, now.stop - 1)];
            if (working && now.at == now.bucket_end) {
                write_once<Xyzz<F>>(spilling ? spills + thread_index() : buckets + now.bucket,
                                    total);
                spilling = false;
                working = now.at < now.stop;
                if (working) {
                    bool skips = now.next_end == now.at;
                    now.bucket = skips ? shares.bucket_of(now.at, now.bucket + 2) : now.bucket + 1;
                    now.bucket_end = min(skips ? ends[now.bucket] : now.next_end, now.stop);
                    now.next_end = ends[min(now.bucket + 1, count - 1)];
                    total = read_once(buckets + now.bucket);
                }
            }
            now.at++;
            if (negated) {
                base.y = -base.y;
            }
            trivial = working && (total.is_identity() || base.is_identity());
            if (trivial && total.is_identity()) {
                total = lifted(base);
            }
        } while (trivial);
        if (!any_in_warp(working)) {
            return;
        }
        cursors[threadIdx.x] = now;
        add_if_apart(total, base, lanes);
        if (working && total.is_identity()) {
            u32 last = entries[cursors[threadIdx.x].at - 1];
            base = bases[last & ~NEGATED];
            total =
                sum_on_meeting<F>(total.x, lifted<F>({base.x, last & NEGATED ? -base.y : base.y}));
        }
    }
}

// One level of the tree that adds spills to their buckets, with the grid of fill_buckets. The
// spills of a bucket are those of consecutive threads. This level merges those that lie `stride`
// apart, and where that leaves one, adds it to the bucket. Most buckets have one spill or none.
template <class F>
DEVICE void merge_spills(const u32 *ends, u32 count, u32 stride, Xyzz<F> *buckets, Xyzz<F> *spills,
                         const u32 *first_buckets) {
    Shares shares(ends, count, thread_count());
    u32 thread = thread_index();
    u32 at = thread * shares.length;
    if (at >= shares.entries) {
        return;
    }
    u32 bucket = first_buckets[thread];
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
