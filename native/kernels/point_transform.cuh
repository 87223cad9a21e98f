// The steps of a Fourier transform over G1, for preparing parameters. PointTransform.java gives
// their order. It decimates in time, with radix 4, since a quarter turn is cheap and every other
// twiddle is a whole multiplication. Arithmetic bounds it so far that each step is its own kernel.
#pragma once
#include "grid.cuh"
#include "multiples.cuh"
#include "roots.cuh"

// Multiplies a point, if this thread has one and any thread of its warp has work.
DEVICE void multiply_in_place(Xyzz<Fp> *point, const Fr &scalar) {
    bool working = point && !point->is_identity();
    if (any_in_warp(working)) {
        Xyzz<Fp> product = multiple(working ? *point : Xyzz<Fp>{}, scalar);
        if (working) {
            *point = product;
        }
    }
}

// Point i times scalars[which[i]], which are plain.
KERNEL(BLOCK, 3) scale_points(Xyzz<Fp> *points, u32 count, const Fr *scalars, const u32 *which) {
    u32 i = thread_index();
    multiply_in_place(i < count ? points + i : nullptr, scalars[i < count ? which[i] : 0]);
}

// Point i times (first + i) *factor, which is in Montgomery form.
KERNEL(BLOCK, 3) weigh_points(Xyzz<Fp> *points, u32 count, u32 first, const Fr *factor) {
    u32 i = thread_index();
    multiply_in_place(i < count ? points + i : nullptr, Fr{{first + i}} * *factor);
}

// Point i times shifts[i], which is from -1 to 2.
KERNEL(BLOCK, 1) shift_points(Xyzz<Fp> *points, u32 count, const signed char *shifts) {
    u32 i = thread_index();
    if (i < count) {
        Xyzz<Fp> p = shifts[i] == 0 ? Xyzz<Fp>{} : points[i];
        p.y = shifts[i] < 0 ? -p.y : p.y;
        points[i] = shifts[i] == 2 ? doubled(p) : p;
    }
}

// The twiddles before two layers whose first joins points that lie 2^log_gap apart in the tile: a
// thread for each of the last three points of four. The tile is made of runs of 2^log_run points
// that lie 2^log_stride apart in the whole vector, from `column` on. `sign` is the roots' exponent.
// Neighbouring threads share a twiddle where they can, so whole warps skip those that are 1.
KERNEL(BLOCK, 3)
twiddle_points(Xyzz<Fp> *points, u32 log_tile, u32 log_gap, u32 log_run, u32 log_stride, u32 column,
               int sign, const Fr *tables, u32 log_n, u32 log_fine) {
    u32 log_groups = log_tile - 2 - log_gap;
    u32 place = 1 + (thread_index() >> (log_tile - 2));
    u32 j = thread_index() >> log_groups & ((1u << log_gap) - 1);
    u32 group = thread_index() & ((1u << log_groups) - 1);
    u32 in_vector = (j >> log_run << log_stride) + column + (j & ((1u << log_run) - 1));
    u32 log_span = log_gap - log_run + log_stride + 2;
    u32 exponent = sign * in_vector * reverse_bits(place, 2) << (log_n + 1 - log_span);
    Xyzz<Fp> *point = points + ((4 * group + place) << log_gap | j);
    Fr twiddle = Roots{tables, log_n + 1, log_fine}.power(exponent) * Fr{{1}};
    multiply_in_place(place < 4 && in_vector != 0 ? point : nullptr, twiddle);
}

// Between the two layers: the last point of each four times the fourth root of unity to the `sign`.
KERNEL(BLOCK, 3) turn_points(Xyzz<Fp> *points, u32 log_tile, u32 log_gap, int sign) {
    u32 t = thread_index();
    bool working = t < 1u << (log_tile - 2);
    Xyzz<Fp> *point = points + ((4 * (t >> log_gap) + 3) << log_gap | t & ((1u << log_gap) - 1));
    if (any_in_warp(working)) {
        Xyzz<Fp> turned = quarter_turn(working ? *point : Xyzz<Fp>{});
        if (working) {
            *point = {turned.x, sign < 0 ? -turned.y : turned.y, turned.zz, turned.zzz};
        }
    }
}

// One layer: the sum and the difference of points that lie 2^log_gap apart, a thread for each pair.
KERNEL(BLOCK, 2) butterfly_points(Xyzz<Fp> *points, u32 log_tile, u32 log_gap) {
    u32 t = thread_index();
    if (t >= 1u << (log_tile - 1)) {
        return;
    }
    Xyzz<Fp> *low = points + (2 * (t >> log_gap) << log_gap | t & ((1u << log_gap) - 1));
    Xyzz<Fp> p = *low, q = low[1u << log_gap];
    ROLLED for (u32 side = 0; side < 2; side++) {
        low[side << log_gap] = sum(p, q);
        q.y = -q.y;
    }
}
