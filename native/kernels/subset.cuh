// A subset of the integers, with the rank of each member. Subset.java builds it.
#pragma once
#include <platform.cuh>

// Word w covers the integers from 32 w.
struct alignas(8) SubsetWord {
    u32 members;
    u32 earlier_members;
};

struct Membership {
    bool selected;
    u32 rank; // How many members are smaller.
};

DEVICE Membership look_up(const SubsetWord *subset, u32 i) {
    SubsetWord word = subset[i / 32];
    u32 bit = 1u << i % 32;
    return {(word.members & bit) != 0, word.earlier_members + __popc(word.members & (bit - 1))};
}

DEVICE u32 bit_at(const u32 *bitmap, u32 i) { return bitmap[i / 32] >> i % 32 & 1; }
