// Points of y^2 = x^3 + b over F, which is Fp for G1 and Fp2 for G2. The formulas are the XYZZ ones
// of the Explicit-Formulas Database; M is a product in F and S a squaring. Both groups have odd
// order, so no point has y = 0, and zeroed memory holds the identity in either form.
#pragma once
#include "fp2.cuh"

template <class F> struct Affine {
    F x, y;

    DEVICE bool is_identity() const { return y.is_blank(); }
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
    return {x, cross(m, s - x, w, p.y), times(v, p.zz), times(w, p.zzz)};
}

// p += q, where neither is the identity. madd-2008-s: 8 M + 2 S, of which two share a reduction.
// It has no branch, so a warp can run it together. If the points have the same x, then p.zz is zero
// afterwards, and p.x is zero only if they were equal. The order keeps few values alive.
template <class Point, class F, class Lanes = Alone>
DEVICE void add_if_apart(Point &p, const Affine<F> &q, const Lanes &lanes = {}) {
    F dx = times(p.zz, q.x, lanes) - p.x;
    F dy = times(p.zzz, q.y, lanes) - p.y;
    F dx2 = squared(dx, lanes);
    p.zz = times(p.zz, dx2, lanes);
    p.x = times(p.x, dx2, lanes);
    F dx3 = times(dx, dx2, lanes);
    p.zzz = times(p.zzz, dx3, lanes);
    F x = squared(dy, lanes) - dx3;
    F scaled = p.x;
    x = x - scaled - scaled;
    p.x = x;
    p.y = cross(dy, scaled - x, dx3, p.y, lanes);
}

template <class F> DEVICE Xyzz<F> lifted(const Affine<F> &q) {
    return q.is_identity() ? Xyzz<F>{} : Xyzz<F>{q.x, q.y, F::one(), F::one()};
}

// The sum of q and a point that was not apart from it, given the x that add_if_apart left.
template <class F> DEVICE Xyzz<F> sum_on_meeting(const F &x, const Xyzz<F> &q) {
    return x.is_zero() ? doubled(q) : Xyzz<F>{};
}

// p += q for any two points.
template <class F> DEVICE void add_affine(Xyzz<F> &p, const Affine<F> &q) {
    if (p.is_identity()) {
        p = lifted(q);
    } else if (!q.is_identity()) {
        add_if_apart(p, q);
        if (p.is_identity()) {
            p = sum_on_meeting(p.x, lifted(q));
        }
    }
}

// p + q for any two points. add-2008-s: 12 M + 2 S. Once p is scaled by q's denominators, q's x and
// y can be added as if they were affine.
template <class F> DEVICE Xyzz<F> sum(Xyzz<F> p, const Xyzz<F> &q) {
    if (p.is_identity() || q.is_identity()) {
        return p.is_identity() ? q : p;
    }
    p.x = times(p.x, q.zz);
    p.y = times(p.y, q.zzz);
    add_if_apart(p, Affine<F>{q.x, q.y});
    if (p.is_identity()) {
        return sum_on_meeting(p.x, q);
    }
    return {p.x, p.y, times(p.zz, q.zz), times(p.zzz, q.zzz)};
}
