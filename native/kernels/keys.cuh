// The first step of every sum over bases: naming the bucket that each base goes to.
//
// A key is a bucket's number, with NEGATED set if the base is to be subtracted, or else NO_KEY.
// Both kernels run one thread for each of the `count` variables from `first`. Those in the
// subset have a base, and their keys are written in order.
#pragma once
#include "fields.cuh"
#include "grid.cuh"
#include "subset.cuh"

// What the additions leave of a multiprocessor's registers, for each thread of one more block.
constexpr int SPARE_REGISTERS = 56;

constexpr u32 SCALAR_BITS = 255;
constexpr u32 NEGATED = 0x80000000;
constexpr u32 NO_KEY = 0xffffffff;

// Shifts 1 to 31 bits out of x and returns them.
DEVICE u32 take_low_bits(Fr &x, u32 bits) {
    u32 low = x.limb[0] & ((1u << bits) - 1);
    UNROLL for (int i = 0; i < Fr::N; i++) {
        x.limb[i] = __funnelshift_r(x.limb[i], i + 1 < Fr::N ? x.limb[i + 1] : 0, bits);
    }
    return low;
}

// Cuts scalars into signed digits, and writes a row of `bases` keys for each window. The first
// `wide` windows have width + 1 bits and the others `width`, 255 in all. A window of w bits has
// 2^(w - 1) buckets, for the magnitudes from 1.
//
// *bias has the top bit of every window set. The windows of (scalar + bias) mod r, each less its
// share of the bias, are digits of a number congruent to the scalar: no carries, no extra window.
//
// With `reversed_bits` not zero, the scalars lie in bit-reversed order. With `groups` not null,
// a base that twins.cuh has put in a group counts as if its scalar were zero.
KERNEL_WITHIN(SPARE_REGISTERS)
digit_keys(const Fr *scalars, u32 reversed_bits, const SubsetWord *subset, u32 first, u32 count,
           u32 bases, const Fr *bias, u32 width, u32 wide, const u32 *groups, u32 *keys) {
    if (thread_index() >= count) {
        return;
    }
    u32 variable = first + thread_index();
    Membership member = look_up(subset, variable);
    if (!member.selected) {
        return;
    }
    Fr scalar = scalars[reversed_bits ? reverse_bits(variable, reversed_bits) : variable];
    u32 base = member.rank - look_up(subset, first).rank;
    Fr rest = *bias;
    if (!groups || groups[base] == NO_KEY) {
        rest = rest + scalar;
    }
    u32 *key = keys + base;
    u32 first_bucket = 0;
    for (u32 window = 0; window * width + wide < SCALAR_BITS; window++, key += bases) {
        u32 bits = width + (window < wide);
        int half = 1 << (bits - 1);
        int digit = (int)take_low_bits(rest, bits) - half;
        *key = digit == 0  ? NO_KEY
               : digit > 0 ? first_bucket + digit - 1
                           : (first_bucket - digit - 1) | NEGATED;
        first_bucket += half;
    }
}

// Lets several witnesses share one pass over the bases of their bit variables: bit j of a base's
// bucket is its variable's value in witness j. The bits above those, up to `log_buckets`, only
// spread the bases out, so that no counter of the sort is contended.
KERNEL_WITHIN(SPARE_REGISTERS)
pattern_keys(const u32 *bitmaps, u32 bitmap_words, u32 witnesses, const SubsetWord *subset,
             u32 first, u32 count, u32 log_buckets, u32 *keys) {
    if (thread_index() >= count) {
        return;
    }
    u32 variable = first + thread_index();
    Membership member = look_up(subset, variable);
    if (!member.selected) {
        return;
    }
    u32 pattern = 0;
    for (u32 j = 0; j < witnesses; j++) {
        pattern |= bit_at(bitmaps + (u64)j * bitmap_words, variable) << j;
    }
    u32 bucket = (member.rank << witnesses | pattern) & ((1u << log_buckets) - 1);
    keys[member.rank - look_up(subset, first).rank] = pattern == 0 ? NO_KEY : bucket;
}
