// Roots of unity, from the tables that Roots.java lays out. psi is the root of twice the domain's
// order.
#pragma once
#include "fields.cuh"

// The longest line that one pass of a transform takes.
constexpr u32 MOST_LOG_LENGTH = 9;

// A root that butterflies use, kept as the MULTIPLES numbers w 2^(64 i + 96) mod r. Each meets its
// own two limbs of the other factor, so that the reduction has three rows for eight: 82
// multiply-adds for 112.
class SmallRoot {
    static constexpr int MULTIPLES = 4;
    static constexpr int LIMBS_EACH = Fr::N / MULTIPLES;
    // The powers of the root of order 2^MOST_LOG_LENGTH, from 1 to -1.
    static constexpr u32 COUNT = (1 << (MOST_LOG_LENGTH - 1)) + 1;

    // The table has a plane for each 16 bytes of a root, so that a warp reads few cache lines.
    const uint4 *first;

  public:
    static constexpr u32 TABLE_ELEMENTS = COUNT * MULTIPLES;

    // The j-th power of the root of order 2^log_span, for j up to half of that.
    DEVICE SmallRoot(const Fr *table, u32 j, u32 log_span)
        : first((const uint4 *)table + (j << (MOST_LOG_LENGTH - log_span))) {}

    // For any x of 256 bits. The product is below (1 + 2^-29) r.
    DEVICE Fr times(const Fr &x) const {
        RunningSum<FrParameters, true> sum;
        UNROLL for (int row = 0; row < LIMBS_EACH; row++) {
            UNROLL for (int i = 0; i < MULTIPLES; i++) {
                uint4 low = __ldg(first + 2 * i * COUNT), high = __ldg(first + (2 * i + 1) * COUNT);
                u32 multiple[] = {low.x, low.y, low.z, low.w, high.x, high.y, high.z, high.w};
                u32 word = x.limb[i * LIMBS_EACH + row];
                if (i > 0) {
                    sum.add(multiple, word);
                } else if (row > 0) {
                    sum.shift_and_add(multiple, word);
                } else {
                    sum.start(multiple, word);
                }
            }
            sum.clear_low_limb();
        }
        sum.shift_and_clear();
        Fr product;
        sum.shift_into(product.limb);
        return product;
    }
};

// Three tables, one after the other. The first has the small roots. The others give psi^e, in
// Montgomery form, as coarse[e >> log_fine] * fine[e mod 2^log_fine].
struct Roots {
    const Fr *tables;
    u32 log_order;
    u32 log_fine;

    DEVICE SmallRoot small(u32 j, u32 log_span) const { return {tables, j, log_span}; }

    DEVICE Fr power(u32 exponent) const {
        const Fr *coarse = tables + SmallRoot::TABLE_ELEMENTS;
        const Fr *fine = coarse + (1u << (log_order - log_fine));
        Fr root = coarse[(exponent & ((1u << log_order) - 1)) >> log_fine];
        u32 rest = exponent & ((1u << log_fine) - 1);
        return rest == 0 ? root : root * fine[rest];
    }
};
