// Between the device's points and those of parameter files: uncompressed and big-endian, with c1
// before c0. An encoded point has the size of an Affine, so that type also serves to address it.
#pragma once
#include "normalize.cuh"
#include "subset.cuh"

// The flag for the identity, bit 6 of the first byte, as it lies in the first word.
constexpr u32 IDENTITY_FLAG = 0x40;

DEVICE Fp bytes_reversed(const Fp &x) {
    Fp reversed;
    UNROLL for (int i = 0; i < Fp::N; i++) {
        reversed.limb[i] = __byte_perm(x.limb[Fp::N - 1 - i], 0, 0x0123);
    }
    return reversed;
}

// Any flag bit makes a coordinate too large.
DEVICE Fp decoded(const Fp &bytes, bool &valid) {
    Fp plain = bytes_reversed(bytes);
    valid &= plain.is_canonical();
    return times(plain, Fp::from(FpParameters::r_squared));
}

DEVICE Fp2 decoded(const Fp2 &bytes, bool &valid) {
    return {decoded(bytes.c1, valid), decoded(bytes.c0, valid)};
}

DEVICE Fp encoded(const Fp &x) { return bytes_reversed(times(x, Fp{{1}}).canonical()); }

DEVICE Fp2 encoded(const Fp2 &x) { return {encoded(x.c1), encoded(x.c0)}; }

DEVICE u32 &first_word(Fp &bytes) { return bytes.limb[0]; }

DEVICE u32 &first_word(Fp2 &bytes) { return bytes.c0.limb[0]; }

// The curves' b is 4 for G1 and 4 (1 + u) for G2.
DEVICE Fp quarter_of_b(const Fp &) { return Fp::one(); }

DEVICE Fp2 quarter_of_b(const Fp2 &) { return {Fp::one(), Fp::one()}; }

// No sound parameter file has the identity, but prepared points may be it.
template <class F>
DEVICE Affine<F> decoded_point(Affine<F> bytes, bool may_be_identity, bool &valid) {
    if (may_be_identity && first_word(bytes.x) == IDENTITY_FLAG) {
        first_word(bytes.x) = 0;
        valid &= bytes.x.is_blank() && bytes.y.is_blank();
        return {};
    }
    Affine<F> p = {decoded(bytes.x, valid), decoded(bytes.y, valid)};
    F half_b = quarter_of_b(p.x) + quarter_of_b(p.x);
    valid &= (squared(p.y) - times(squared(p.x), p.x) - half_b - half_b).is_zero();
    return p;
}

// Decodes the points numbered from `first`, and lowers *first_bad to the number of any that is not
// on the curve. The `selected` members of the subset come out first and the others after them,
// both in order. One thread a point.
template <class F>
DEVICE void decode_points(const Affine<F> *bytes, u32 first, u32 count, const SubsetWord *subset,
                          u32 selected, bool may_be_identity, Affine<F> *points, u32 *first_bad) {
    u32 i = thread_index();
    if (i >= count) {
        return;
    }
    Membership member = look_up(subset, first + i);
    u32 rank = member.rank - look_up(subset, first).rank;
    bool valid = true;
    points[member.selected ? rank : selected + i - rank] =
        decoded_point(bytes[i], may_be_identity, valid);
    if (!valid) {
        atomicMin(first_bad, first + i);
    }
}

// Likewise for G1 points that are to be multiplied, which stay in their order.
KERNEL(BLOCK, 1) lift_points(const Affine<Fp> *bytes, u32 count, Xyzz<Fp> *points, u32 *first_bad) {
    u32 i = thread_index();
    if (i >= count) {
        return;
    }
    bool valid = true;
    points[i] = lifted(decoded_point(bytes[i], true, valid));
    if (!valid) {
        atomicMin(first_bad, i);
    }
}

template <class F> DEVICE void encode_points(const Xyzz<F> *points, u32 count, Affine<F> *bytes) {
    normalize_points(points, count, bytes, [](const Affine<F> &p) {
        Affine<F> result = {encoded(p.x), encoded(p.y)};
        first_word(result.x) |= p.is_identity() ? IDENTITY_FLAG : 0;
        return result;
    });
}
