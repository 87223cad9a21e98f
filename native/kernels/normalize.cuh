// From many points in XYZZ coordinates to affine ones.
#pragma once
#include "curve.cuh"
#include "grid.cuh"

// Writes finish(point). Each thread takes every thread_count()-th point, and they share one
// inversion by Montgomery's trick, whose partial products wait in the output.
template <class F, class Finish>
DEVICE void normalize_points(const Xyzz<F> *points, u32 count, Affine<F> *output, Finish finish) {
    int step = thread_count();
    int i = thread_index();
    F product = F::one();
    bool any = false;
    for (; i < (int)count; i += step) {
        if (!points[i].is_identity()) {
            output[i].x = product;
            product = times(product, points[i].zzz);
            any = true;
        }
    }
    F inverted = any ? inverse(product) : product;
    for (i -= step; i >= 0; i -= step) {
        Xyzz<F> p = points[i];
        Affine<F> result = {};
        if (!p.is_identity()) {
            F over_zzz = times(inverted, output[i].x);
            inverted = times(inverted, p.zzz);
            result = {times(p.x, squared(times(p.zz, over_zzz))), times(p.y, over_zzz)};
        }
        output[i] = finish(result);
    }
}
