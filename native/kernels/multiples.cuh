// Multiples of one G1 point a thread. Doublings dominate, so the sums are kept in Jacobian
// coordinates. The warp multiplies in step: all its threads call these, if need be on the identity.
//
// Scaling x by u^2 and y by u^3 maps the curve to another with a = 0, on which the formulas are the
// same. So points that share a denominator can be added as if they were affine, with no inversion.
#pragma once
#include "curve.cuh"

// The point (x / z^2, y / z^3).
struct Jacobian {
    Fp x, y, z;
};

// 2 M + 3 S and a pair of products that share a reduction. The identity stays the identity.
template <class Lanes> DEVICE void double_point(Jacobian &p, const Lanes &lanes) {
    Fp y2 = squared(p.y, lanes);
    Fp twice = y2 + y2;
    Fp four_times = twice + twice;
    Fp s = times(p.x, four_times, lanes);
    Fp m = squared(p.x, lanes);
    m = m + m + m;
    p.z = times(p.y + p.y, p.z, lanes);
    p.x = squared(m, lanes) - s - s;
    p.y = cross(m, s - p.x, twice, four_times, lanes);
}

// p += q for two points that are apart: 8 M + 3 S. Returns what z was multiplied by. If they were
// not apart, z is zero afterwards, and x is zero only if they were equal.
DEVICE Fp add_apart(Jacobian &p, const Affine<Fp> &q, const Together<> &lanes) {
    Fp zz = squared(p.z, lanes);
    Fp dx = times(q.x, zz, lanes) - p.x;
    Fp dy = times(q.y, times(p.z, zz, lanes), lanes) - p.y;
    p.z = times(p.z, dx, lanes);
    Fp dx2 = squared(dx, lanes);
    Fp dx3 = times(dx, dx2, lanes);
    Fp scaled = times(p.x, dx2, lanes);
    p.x = squared(dy, lanes) - dx3 - scaled - scaled;
    p.y = cross(dy, scaled - p.x, dx3, p.y, lanes);
    return dx;
}

// Back from the curve on which p's x and y are affine.
DEVICE Xyzz<Fp> on_curve_of(const Xyzz<Fp> &p, const Jacobian &result) {
    Fp zz = squared(result.z);
    return {result.x, result.y, times(p.zz, zz), times(p.zzz, times(zz, result.z))};
}

// The curve's parameter is -Z, and the group's order is Z^4 - Z^2 + 1. So Z^2 is a sixth root of
// unity, which takes (x, y) to (beta x, -y), and Z^3 is the domains' fourth root.
namespace glv {
constexpr u64 Z = 0xd201000000010000;

// In Montgomery form.
DEVICE u32 beta(int i) {
    constexpr u32 limbs[] = {0x798a64e8, 0x30f1361b, 0x7ece5a2a, 0xf3b8ddab,
                             0xc61577f7, 0x16a8ca3a, 0x74fd029b, 0xc26a2ff8,
                             0x60701c6e, 0x3636b766, 0x241b6160, 0x051ba4ab};
    return limbs[i];
}

// (1 + Z^2) times the number of 32 hexadecimal eights.
DEVICE u32 bias(int i) {
    constexpr u32 limbs[] = {0x88888888, 0x11111110, 0x22214221, 0x4ec9caaa,
                             0x22222222, 0x9999999a, 0x88896889, 0x5be0e000};
    return limbs[i];
}

DEVICE Affine<Fp> times_z_squared(const Affine<Fp> &p, const Together<> &lanes) {
    return {times(p.x, Fp::from(beta), lanes), -p.y};
}

// A scalar as low + Z^2 high, each of 32 hexadecimal digits from -8 to 7 (Gallant, Lambert and
// Vanstone). The halves are the remainder and the quotient of scalar + bias, so no digit carries.
class Digits {
    using u128 = unsigned __int128;
    u128 low = 0;
    u128 high = 0;

  public:
    static constexpr int COUNT = 32;

    // Long division, a bit at a time. The scalar is below Z^4, so its upper half is below Z^2.
    DEVICE explicit Digits(const Fr &scalar) {
        Fr biased = scalar + Fr::from(bias);
        UNROLL for (int i = 3; i >= 0; i--) {
            low = low << 32 | biased.limb[i + 4];
            high = high << 32 | biased.limb[i];
        }
        for (int bit = 0; bit < 128; bit++) {
            bool overflows = low >> 127;
            low = low << 1 | high >> 127;
            bool fits = overflows || low >= (u128)Z * Z;
            low -= fits ? (u128)Z * Z : 0;
            high = high << 1 | fits;
        }
    }

    // From the top.
    DEVICE int take(bool of_high) {
        int digit = (int)((of_high ? high : low) >> 124) - 8;
        high <<= of_high ? 4 : 0;
        low <<= of_high ? 0 : 4;
        return digit;
    }
};

// A point's multiples from 1 to 8, over one denominator.
struct Table {
    Affine<Fp> multiples[8];
    Fp z;

    DEVICE Table(const Affine<Fp> &p, const Together<> &lanes) {
        Fp ratios[8];
        Jacobian sum = {p.x, p.y, Fp::one()};
        multiples[0] = p;
        double_point(sum, lanes);
        multiples[1] = {sum.x, sum.y};
        ratios[1] = sum.z;
        ROLLED for (int i = 2; i < 8; i++) {
            ratios[i] = add_apart(sum, p, lanes);
            multiples[i] = {sum.x, sum.y};
        }
        z = Fp::one();
        ROLLED for (int i = 6; i >= 0; i--) {
            z = times(z, ratios[i + 1], lanes);
            Fp zz = squared(z, lanes);
            multiples[i] = {times(multiples[i].x, zz, lanes),
                            times(multiples[i].y, times(z, zz, lanes), lanes)};
        }
    }
};
} // namespace glv

// p times a plain scalar: 124 doublings and 64 additions, about 1,500 products in all.
OUTLINED Xyzz<Fp> multiple(Xyzz<Fp> p, Fr scalar) {
    glv::Digits digits(scalar);
    Together<> lanes;
    glv::Table table({p.x, p.y}, lanes);
    Jacobian total = {};
    ROLLED for (int step = 0; step < 2 * glv::Digits::COUNT; step++) {
        bool of_high = step & 1;
        ROLLED for (int i = 0; i < (of_high || step == 0 ? 0 : 4); i++) {
            double_point(total, lanes);
        }
        int digit = digits.take(of_high);
        Affine<Fp> term = table.multiples[(max(digit, -digit) - 1) & 7];
        if (of_high) {
            term = glv::times_z_squared(term, lanes);
        }
        if (digit < 0) {
            term.y = -term.y;
        }
        Jacobian sum = total;
        add_apart(sum, term, lanes);
        if (digit != 0 && sum.z.is_zero() && (total.z.is_zero() || sum.x.is_zero())) {
            sum = {term.x, term.y, Fp::one()};
            if (!total.z.is_zero()) {
                double_point(sum, Alone{});
            }
        }
        if (digit != 0) {
            total = sum;
        }
    }
    total.z = times(total.z, table.z);
    return on_curve_of(p, total);
}

// p times the fourth root of unity: 63 doublings and 5 additions, a quarter of any other multiple.
DEVICE Xyzz<Fp> quarter_turn(const Xyzz<Fp> &p) {
    Together<> lanes;
    Affine<Fp> base = glv::times_z_squared({p.x, p.y}, lanes);
    Jacobian total = {base.x, base.y, Fp::one()};
    ROLLED for (int bit = 62; bit >= 0; bit--) {
        double_point(total, lanes);
        if (glv::Z >> bit & 1) {
            add_apart(total, base, lanes);
        }
    }
    return on_curve_of(p, total);
}
