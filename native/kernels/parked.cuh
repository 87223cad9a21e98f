// Points that wait in shared memory, for kernels that are short of registers. Fetching a coordinate
// from there also takes a quarter of the instructions that moving it between registers does.
#pragma once
#include "curve.cuh"

DEVICE u32 *limbs_from(Fp &x, int i) { return x.limb + i; }

DEVICE u32 *limbs_from(Fp2 &x, int i) { return limbs_from(i < Fp::N ? x.c0 : x.c1, i % Fp::N); }

// One element for each thread of a block, in planes of 16 bytes so that no bank is contended.
template <class F> class Parking {
    static constexpr int PLANES = sizeof(F) / sizeof(uint4);
    uint4 planes[PLANES][BLOCK];

  public:
    // Stands for this thread's element.
    class Place {
        uint4 *first;

      public:
        DEVICE explicit Place(Parking &parking) : first(&parking.planes[0][threadIdx.x]) {}

        DEVICE operator F() const {
            F x;
            UNROLL for (int i = 0; i < PLANES; i++) {
                uint4 part = first[i * BLOCK];
                u32 *limb = limbs_from(x, 4 * i);
                limb[0] = part.x, limb[1] = part.y, limb[2] = part.z, limb[3] = part.w;
            }
            return x;
        }

        DEVICE void operator=(F x) {
            UNROLL for (int i = 0; i < PLANES; i++) {
                const u32 *limb = limbs_from(x, 4 * i);
                first[i * BLOCK] = {limb[0], limb[1], limb[2], limb[3]};
            }
        }
    };
};

// An Xyzz of which only zz is in registers.
template <class F> struct ParkedXyzz {
    typename Parking<F>::Place x, y, zzz;
    F zz;

    DEVICE explicit ParkedXyzz(Parking<F> (&parking)[3])
        : x(parking[0]), y(parking[1]), zzz(parking[2]) {}

    DEVICE bool is_identity() const { return zz.is_zero(); }

    DEVICE operator Xyzz<F>() const { return {x, y, zz, zzz}; }

    DEVICE void operator=(const Xyzz<F> &p) {
        x = p.x;
        y = p.y;
        zz = p.zz;
        zzz = p.zzz;
    }
};
