// Inverses in Fp, by Bernstein and Yang's division steps ("Fast constant-time gcd computation and
// modular inversion"), with delta starting at one half. One costs about as much as 50 products.
#pragma once
#include "fp.cuh"

namespace divsteps {

// Steps that are worked out together, from the lowest words alone.
constexpr int BATCH = 30;
// 879 steps bring any g to zero under a modulus of 381 bits.
constexpr int BATCHES = 30;

// A batch takes (f, g) to (u f + v g, q f + r g) / 2^BATCH. No row's sizes add up to more than
// that.
struct Transition {
    int u = 1, v = 0, q = 0, r = 1;

    DEVICE Transition(int &twice_delta, u32 f, u32 g) {
        UNROLL for (int step = 0; step < BATCH; step++) {
            bool odd = g & 1, swaps = odd && twice_delta > 0;
            int sign = swaps ? -1 : odd;
            u32 next_g = g + sign * f;
            int next_q = q + sign * u, next_r = r + sign * v;
            f = swaps ? g : f;
            u = 2 * (swaps ? q : u);
            v = 2 * (swaps ? r : v);
            g = next_g >> 1;
            q = next_q;
            r = next_r;
            twice_delta = 2 + (swaps ? -twice_delta : twice_delta);
        }
    }
};

// (u f + v g) / 2^BATCH, where the limbs hold integers in two's complement.
DEVICE Fp combined(int u, const Fp &f, int v, const Fp &g) {
    Fp result;
    long long total = 0;
    u32 below = 0;
    UNROLL for (int i = 0; i < Fp::N - 1; i++) {
        total = (total >> 32) + (long long)u * f.limb[i] + (long long)v * g.limb[i];
        if (i > 0) {
            result.limb[i - 1] = __funnelshift_r(below, total, BATCH);
        }
        below = total;
    }
    total = (total >> 32) + (long long)u * (int)f.limb[Fp::N - 1] +
            (long long)v * (int)g.limb[Fp::N - 1];
    result.limb[Fp::N - 2] = __funnelshift_r(below, total, BATCH);
    result.limb[Fp::N - 1] = total >> BATCH;
    return result;
}

} // namespace divsteps

// Zero gives zero. Modulo p, d and e follow f and g: they are these over x, times a constant. Each
// batch divides that by 2^32 / 2^BATCH, so it starts 2^60 times too large.
OUTLINED Fp inverse(Fp x) {
    using namespace divsteps;
    Fp f = Fp::from(FpParameters::modulus), g = x.canonical(), d = {};
    Fp e = times(squared(Fp::from(FpParameters::r_squared)), Fp{{0, 1u << 28}});
    int twice_delta = 1;
    ROLLED for (int batch = 0; batch < BATCHES; batch++) {
        Transition t(twice_delta, f.limb[0], g.limb[0]);
        Fp next = combined(t.u, f, t.v, g);
        g = combined(t.q, f, t.r, g);
        f = next;
        next = d.times_int(t.u) + e.times_int(t.v);
        e = d.times_int(t.q) + e.times_int(t.r);
        d = next;
    }
    return (int)f.limb[Fp::N - 1] < 0 ? -d : d;
}
