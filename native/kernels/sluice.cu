// The module that the prover loads: every kernel, and those on points once for each group.
#include "buckets.cuh"
#include "encoding.cuh"
#include "fixed_base.cuh"
#include "fold.cuh"
#include "ntt.cuh"
#include "point_transform.cuh"
#include "rates.cuh"
#include "rows.cuh"
#include "solve.cuh"
#include "sort.cuh"
#include "twins.cuh"
#include "vectors.cuh"

#define GROUP_KERNELS(group, F, FILL_REGISTERS)                                                    \
    KERNEL_WITHIN(FILL_REGISTERS)                                                                  \
    group##_fill_buckets(const Affine<F> *bases, const u32 *entries, const u32 *ends, u32 count,   \
                         Xyzz<F> *buckets, Xyzz<F> *spills, u32 *first_buckets) {                  \
        fill_buckets(bases, entries, ends, count, buckets, spills, first_buckets);                 \
    }                                                                                              \
    KERNEL(BLOCK, 2)                                                                               \
    group##_merge_spills(const u32 *ends, u32 count, u32 stride, Xyzz<F> *buckets,                 \
                         Xyzz<F> *spills, const u32 *first_buckets) {                              \
        merge_spills(ends, count, stride, buckets, spills, first_buckets);                         \
    }                                                                                              \
    KERNEL(BLOCK, 2)                                                                               \
    group##_fold_buckets(Xyzz<F> *buckets, u32 windows, u32 log_buckets, u32 bit) {                \
        fold_buckets(buckets, windows, log_buckets, bit);                                          \
    }                                                                                              \
    KERNEL(BLOCK, 1)                                                                               \
    group##_gather_folded(const Xyzz<F> *buckets, u32 windows, u32 log_buckets, F(*sums)[3]) {     \
        gather_folded(buckets, windows, log_buckets, sums);                                        \
    }                                                                                              \
    KERNEL(BLOCK, 1)                                                                               \
    group##_decode_points(const Affine<F> *bytes, u32 first, u32 count, const SubsetWord *subset,  \
                          u32 selected, u32 may_be_identity, Affine<F> *points, u32 *first_bad) {  \
        decode_points(bytes, first, count, subset, selected, may_be_identity, points, first_bad);  \
    }                                                                                              \
    KERNEL(BLOCK, 2)                                                                               \
    group##_normalize_points(const Xyzz<F> *points, u32 count, Affine<F> *output) {                \
        normalize_points(points, count, output, [](const Affine<F> &p) { return p; });             \
    }                                                                                              \
    KERNEL(BLOCK, 1) group##_encode_points(const Xyzz<F> *points, u32 count, Affine<F> *bytes) {   \
        encode_points(points, count, bytes);                                                       \
    }                                                                                              \
    KERNEL(BLOCK, 2)                                                                               \
    group##_multiply_fixed_base(const Affine<F> *table, u32 width, const Fr *scalars, u32 count,   \
                                Xyzz<F> *multiples) {                                              \
        multiply_fixed_base(table, width, scalars, count, multiples);                              \
    }

// A real device fault, for drills: FaultDrill.java passes an address that nothing has.
KERNEL(BLOCK, 1) write_astray(u32 *address) { *address = 0; }

// In G1, three blocks of additions fit a multiprocessor and leave registers for a block of the
// sort.
GROUP_KERNELS(g1, Fp, 152)
GROUP_KERNELS(g2, Fp2, 255)
