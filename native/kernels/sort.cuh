// A counting sort of bases by bucket: count, take prefix sums, scatter. The counters stay in the
// L2 cache, where the atomics run. The order within a bucket is arbitrary.
//
// The sort runs beside the additions of the pass before, in the registers that they leave. The
// driver's own kernel for clearing memory does not fit there, and would hold up all that follows.
#pragma once
#include "keys.cuh"

// How many counters one thread of the prefix sum takes; KeySort.java pads each level to it.
constexpr u32 RUN = 16;

KERNEL_WITHIN(SPARE_REGISTERS) clear_runs(uint4 *values, u32 runs) {
    for (u32 i = thread_index(); i < runs * (RUN / 4); i += thread_count()) {
        values[i] = {};
    }
}

KERNEL_WITHIN(SPARE_REGISTERS)
count_keys(const u32 *keys, u32 count, u32 first_bucket, u32 *counters) {
    u32 i = thread_index();
    if (i < count && keys[i] != NO_KEY) {
        atomicAdd(&counters[(keys[i] & ~NEGATED) - first_bucket], 1u);
    }
}

// The way up the prefix sum's tree: the total of each run.
KERNEL_WITHIN(SPARE_REGISTERS) total_runs(const uint4 *values, u32 runs, u32 *totals) {
    u32 run = thread_index();
    if (run >= runs) {
        return;
    }
    u32 total = 0;
    UNROLL for (u32 j = 0; j < RUN / 4; j++) {
        uint4 four = values[run * (RUN / 4) + j];
        total += four.x + four.y + four.z + four.w;
    }
    totals[run] = total;
}

// The way down: each value becomes the sum of those before it. `starts` is null at the root.
KERNEL_WITHIN(SPARE_REGISTERS) prefix_runs(uint4 *values, u32 runs, const u32 *starts) {
    u32 run = thread_index();
    if (run >= runs) {
        return;
    }
    uint4 fours[RUN / 4];
    UNROLL for (u32 j = 0; j < RUN / 4; j++) { fours[j] = values[run * (RUN / 4) + j]; }
    u32 before = starts ? starts[run] : 0;
    UNROLL for (u32 j = 0; j < RUN / 4; j++) {
        uint4 four = fours[j];
        uint4 sums = {before, before + four.x, before + four.x + four.y,
                      before + four.x + four.y + four.z};
        values[run * (RUN / 4) + j] = sums;
        before = sums.w + four.w;
    }
}

// Writes each base's number and sign into its bucket's part of `entries`. The keys are rows of
// `bases`. Each cursor goes from its bucket's start to its end.
KERNEL_WITHIN(SPARE_REGISTERS)
scatter_keys(const u32 *keys, u32 count, u32 bases, u32 first_bucket, u32 *cursors, u32 *entries) {
    u32 i = thread_index();
    if (i < count && keys[i] != NO_KEY) {
        u32 key = keys[i];
        entries[atomicAdd(&cursors[(key & ~NEGATED) - first_bucket], 1u)] =
            i % bases | (key & NEGATED);
    }
}
