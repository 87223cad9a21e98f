// Completes a partial witness, from the rows alone. DeviceSolver.java lays out the tables.
#pragma once
#include "rows.cuh"

// Puts each given scalar in its place among all the scalars.
KERNEL(BLOCK, 1) place_scalars(const Fr *given, const u32 *places, u32 count, Fr *scalars) {
    u32 i = thread_index();
    if (i < count) {
        scalars[places[i]] = given[i];
    }
}

// What a step's target may be, beside one of its template's scalars.
constexpr u32 CHECKS = 0xffffffff, SUBTRACTS = 0x80000000;

// A row as a step of a chain. Its terms in A, B and C start at these places, and end where the next
// step's start. C lacks the target, whose coefficient there is 1, or -1 if it has the flag
// SUBTRACTS.
struct alignas(16) Step {
    u32 a, b, c;
    u32 target;
};

DEVICE u32 fr_r_squared(int i) {
    constexpr u32 limbs[] = {0xf3f29c6d, 0xc999e990, 0x87925c23, 0x2b6cedcb,
                             0x7254398f, 0x05d31496, 0x9f59ff11, 0x0748d9d9};
    return limbs[i];
}

// Runs `chains` chains of `length` steps at each of `copies` placements, one thread a chain. No
// chain reads what another derives. *satisfied becomes zero if a step that only checks its row
// fails.
KERNEL(BLOCK, 1)
solve_chains(const Step *steps, u32 chains, u32 length, const Term *terms,
             const Placement *placements, u32 copies, const u32 *imports, const u32 *bitmap,
             const Coefficient *coefficients, Fr *scalars, u32 *satisfied) {
    u32 chain = thread_index() / copies;
    if (chain >= chains) {
        return;
    }
    Assignment assignment = {scalars, scalars, bitmap, imports,
                             placements[thread_index() % copies]};
    const Step *step = steps + chain * length;
    ROLLED for (u32 i = 0; i < length; i++, step++) {
        Fr x = assignment.evaluate(terms + step->a, terms + step->b, coefficients);
        Fr y = assignment.evaluate(terms + step->b, terms + step->c, coefficients);
        Fr rest = assignment.evaluate(terms + step->c, terms + step[1].a, coefficients);
        Fr value = x * y * Fr::from(fr_r_squared) - rest;
        u32 target = step->target;
        if (target != CHECKS) {
            scalars[assignment.placement.first_scalar + (target & ~SUBTRACTS)] =
                target & SUBTRACTS ? -value : value;
        } else if (!value.is_blank()) {
            atomicMin(satisfied, 0u);
        }
    }
}
