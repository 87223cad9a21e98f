// Finding the variables of a chunk whose scalars are equal. Merkle paths meet, so a witness repeats
// whole hashes. The bases of such a group are added first, and multiplied once.
//
// Nothing depends on finding every group: what is left out is multiplied on its own.
#pragma once
#include "keys.cuh"

constexpr u32 MOST_PROBES = 8;

// A leader's mark is 0, TAKEN, or its group's number plus FIRST_GROUP.
constexpr u32 TAKEN = 1, FIRST_GROUP = 2;

DEVICE bool are_equal(const Fr &a, const Fr &b) {
    u32 difference = 0;
    UNROLL for (int i = 0; i < Fr::N; i++) { difference |= a.limb[i] ^ b.limb[i]; }
    return difference == 0;
}

// The first variable to claim a slot of the hash table for this scalar, or else this variable.
DEVICE u32 leader_of(const Fr *scalars, u32 variable, const Fr &scalar, u32 *slots, u32 log_slots) {
    u32 hash = 0;
    UNROLL for (int i = 0; i < Fr::N; i++) { hash = (hash ^ scalar.limb[i]) * 0x9e3779b1; }
    for (u32 probe = 0; probe < MOST_PROBES; probe++) {
        u32 slot = ((hash >> (32 - log_slots)) + probe) & ((1u << log_slots) - 1);
        u32 holder = atomicCAS(slots + slot, 0u, variable + 1);
        if (holder == 0) {
            break;
        }
        Fr held = scalars[holder - 1];
        if (are_equal(held, scalar)) {
            return holder - 1;
        }
    }
    return variable;
}

// Writes each base's leader. The first to follow a leader opens a group for it, if there is room.
// The slots, the marks, the count of groups and their scalars start as zeros.
KERNEL_WITHIN(SPARE_REGISTERS)
find_leaders(const Fr *scalars, const SubsetWord *subset, u32 first, u32 count, u32 *slots,
             u32 log_slots, u32 *leaders, u32 *marks, u32 *groups, u32 most_groups,
             Fr *group_scalars) {
    if (thread_index() >= count) {
        return;
    }
    u32 variable = first + thread_index();
    Membership member = look_up(subset, variable);
    if (!member.selected) {
        return;
    }
    Fr scalar = scalars[variable];
    u32 leading =
        scalar.is_blank() ? variable : leader_of(scalars, variable, scalar, slots, log_slots);
    u32 first_base = look_up(subset, first).rank;
    u32 leader = leaders[member.rank - first_base] = look_up(subset, leading).rank - first_base;
    if (leading != variable && atomicCAS(marks + leader, 0u, TAKEN) == 0) {
        u32 group = atomicAdd(groups, 1u);
        if (group < most_groups) {
            marks[leader] = group + FIRST_GROUP;
            group_scalars[group] = scalar;
        }
    }
}

// Replaces each base's leader by a key that names its group, if it has one.
KERNEL_WITHIN(SPARE_REGISTERS) group_keys(u32 *leaders, u32 bases, const u32 *marks) {
    u32 i = thread_index();
    if (i < bases) {
        u32 mark = marks[leaders[i]];
        leaders[i] = mark >= FIRST_GROUP ? mark - FIRST_GROUP : NO_KEY;
    }
}
