// Points of y^2 = x^3 + b over F, which is Fp for G1 and Fp2 for G2. The formulas are the XYZZ ones
// of the Explicit-Formulas Database; M is a product in F and S a squaring. Both groups have odd
// order, so no point has y = 0, and zeroed memory holds the identity in either form.
#pragma once
#include "fp2.cuh"

template <class F> struct Affine {
    F x, y;

    DEVICE bool is_identity() const { return y.is_zero(); }
};

// The point (x / zz, y / zzz), where zz^3 = zzz^2.
template <class F> struct Xyzz {
    F x, y, zz, zzz;

    DEVICE bool is_identity() const { return zz.is_zero(); }
};

// dbl-2008-s-1 with a = 0: 6 M + 3 S.
template <class F> OUTLINED Xyzz<F> doubled(Xyzz<F> p) {
    F u = p.y + p.y;
    F v = squared(u);
    F w = times(u, v);
    F s = times(p.x, v);
    F m = squared(p.x);
    m = m + m + m;
    F x = squared(m) - s - s;
    return {x, F::dot(m, s - x, w, -p.y), times(v, p.zz), times(w, p.zzz)};
}

// What both additions end with, 6 M + 2 S, of which two share a reduction. The first point
// has been scaled to the common denominator, and the second lies (dx, dy) from it, with dx not
// zero.
template <class F> DEVICE void add_difference(Xyzz<F> &p, const F &dx, const F &dy) {
    F dx2 = squared(dx);
    F dx3 = times(dx, dx2);
    F q = times(p.x, dx2);
    p.zz = times(p.zz, dx2);
    p.zzz = times(p.zzz, dx3);
    p.x = squared(dy) - dx3 - q - q;
    p.y = F::dot(dy, q - p.x, dx3, -p.y);
}

// p += q for any two points. madd-2008-s: 8 M + 2 S.
template <class F> DEVICE void add_affine(Xyzz<F> &p, const Affine<F> &q) {
    if (q.is_identity()) {
        return;
    }
    if (p.is_identity()) {
        p = {q.x, q.y, F::one(), F::one()};
        return;
    }
    F dx = times(q.x, p.zz) - p.x;
    F dy = times(q.y, p.zzz) - p.y;
    if (!dx.is_zero()) {
        add_difference(p, dx, dy);
    } else {
        p = dy.is_zero() ? doubled(p) : Xyzz<F>{};
    }
}

// p + q for any two points. add-2008-s: 12 M + 2 S.
template <class F> DEVICE Xyzz<F> sum(Xyzz<F> p, const Xyzz<F> &q) {
    if (q.is_identity()) {
        return p;
    }
    if (p.is_identity()) {
        return q;
    }
    p.x = times(p.x, q.zz);
    p.y = times(p.y, q.zzz);
    F dx = times(q.x, p.zz) - p.x;
    F dy = times(q.y, p.zzz) - p.y;
    p.zz = times(p.zz, q.zz);
    p.zzz = times(p.zzz, q.zzz);
    if (dx.is_zero()) {
        return dy.is_zero() ? doubled(p) : Xyzz<F>{};
    }
    add_difference(p, dx, dy);
    return p;
}
