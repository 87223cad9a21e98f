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
    return {x, F::template dot<Lanes::ALONE>(m, s - x, w, -p.y), times(v, p.zz), times(w, p.zzz)};
}

// What both additions end with, 6 M + 2 S, of which two share a reduction. The first point has been
// scaled to the common denominator. The second lies (dx, dy) from it, and dx is not zero.
template <Lanes LANES, class F> DEVICE void add_difference(Xyzz<F> &p, const F &dx, const F &dy) {
    F dx2 = squared<LANES>(dx);
    F dx3 = times<LANES>(dx, dx2);
    F q = times<LANES>(p.x, dx2);
    p.zz = times<LANES>(p.zz, dx2);
    p.zzz = times<LANES>(p.zzz, dx3);
    p.x = squared<LANES>(dy) - dx3 - q - q;
    p.y = F::template dot<LANES>(dy, q - p.x, dx3, -p.y);
}

enum class Meeting { APART, EQUAL, OPPOSITE };

// p += q, where neither is the identity. madd-2008-s: 8 M + 2 S. It has no branch, so a warp can
// run it together; p is of use afterwards only if the points were apart.
template <Lanes LANES, class F> DEVICE Meeting add_if_apart(Xyzz<F> &p, const Affine<F> &q) {
    F dx = times<LANES>(q.x, p.zz) - p.x;
    F dy = times<LANES>(q.y, p.zzz) - p.y;
    Meeting meeting = !dx.is_zero()  ? Meeting::APART
                      : dy.is_zero() ? Meeting::EQUAL
                                     : Meeting::OPPOSITE;
    add_difference<LANES>(p, dx, dy);
    return meeting;
}

template <class F> DEVICE Xyzz<F> lifted(const Affine<F> &q) {
    return q.is_identity() ? Xyzz<F>{} : Xyzz<F>{q.x, q.y, F::one(), F::one()};
}

// The sum of q and a point that is not apart from it.
template <class F> DEVICE Xyzz<F> sum_on_meeting(Meeting meeting, const Affine<F> &q) {
    return meeting == Meeting::EQUAL ? doubled(lifted(q)) : Xyzz<F>{};
}

// p += q for any two points.
template <class F> DEVICE void add_affine(Xyzz<F> &p, const Affine<F> &q) {
    if (p.is_identity()) {
        p = lifted(q);
    } else if (!q.is_identity()) {
        Meeting meeting = add_if_apart<Lanes::ALONE>(p, q);
        if (meeting != Meeting::APART) {
            p = sum_on_meeting(meeting, q);
        }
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
    add_difference<Lanes::ALONE>(p, dx, dy);
    return p;
}
