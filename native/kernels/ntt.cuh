// Number-theoretic transforms of size n, as a few passes over memory (Bailey's four-step method).
//
// A pass transforms every line of 2^log_length elements that lie 2^log_stride apart, in shared
// memory, and multiplies by the twiddles that join it to the passes of smaller stride. The inverse
// transform decimates in frequency, from natural to bit-reversed order. The forward one is its
// mirror image, so a pair of them reorders nothing. Neither divides by n.
//
// Twiddles are powers of psi, a root of unity of order 2 n. That lets an inverse transform multiply
// coefficient k by psi^k or psi^-k at almost no cost, which moves to and from the coset psi
// <psi^2>. It can also multiply coefficient k by k / 2^32, which differentiates.
//
// Cost: about 14 products an element at n = 2^27, in three passes.
#pragma once
#include "fields.cuh"
#include "grid.cuh"

// A block holds 2^LOG_TILE elements; Transforms.java launches by the same.
constexpr u32 LOG_TILE = 10;

// Three tables, one after the other. The first has the 2^LOG_TILE roots that butterflies use, close
// together for the L1 cache. The others give psi^e as coarse[e >> log_fine] * fine[e mod
// 2^log_fine].
struct Roots {
    const Fr *tables;
    u32 log_order;
    u32 log_fine;

    // The j-th power of the root of order 2^log_span.
    DEVICE Fr small(u32 j, u32 log_span) const {
        return tables[j << (LOG_TILE - log_span) & ((1u << LOG_TILE) - 1)];
    }

    DEVICE Fr power(u32 exponent) const {
        const Fr *coarse = tables + (1u << LOG_TILE);
        const Fr *fine = coarse + (1u << (log_order - log_fine));
        Fr root = coarse[(exponent & ((1u << log_order) - 1)) >> log_fine];
        u32 rest = exponent & ((1u << log_fine) - 1);
        return rest == 0 ? root : root * fine[rest];
    }
};

// Shared memory in two planes of 16 bytes an element. Positions are scrambled so that eight
// neighbouring threads reach different banks at any power-of-two stride.
struct Tile {
    uint4 planes[2][1 << LOG_TILE];

    DEVICE static u32 scrambled(u32 i) { return i ^ ((i >> 3 ^ i >> 6 ^ i >> 7 & 4) & 7); }

    DEVICE Fr get(u32 i) const {
        uint4 low = planes[0][scrambled(i)];
        uint4 high = planes[1][scrambled(i)];
        return {{low.x, low.y, low.z, low.w, high.x, high.y, high.z, high.w}};
    }

    DEVICE void set(u32 i, const Fr &x) {
        planes[0][scrambled(i)] = {x.limb[0], x.limb[1], x.limb[2], x.limb[3]};
        planes[1][scrambled(i)] = {x.limb[4], x.limb[5], x.limb[6], x.limb[7]};
    }
};

enum class Direction { FORWARD, INVERSE };

template <Direction DIRECTION> struct Pass {
    static constexpr bool INVERSE = DIRECTION == Direction::INVERSE;
    Roots roots;
    u32 log_tile;
    u32 log_length;
    u32 log_stride;
    int coset; // The power of psi^k by which coefficient k is multiplied: -1, 0 or 1.
    bool differentiates;

    struct Place {
        u32 in_memory;
        u32 in_tile;
        u32 twiddle;
    };

    // Neighbouring threads take neighbouring lines, which are neighbours in memory.
    DEVICE Place place(u32 element) const {
        u32 log_lines = log_tile - log_length;
        u32 line = element & ((1u << log_lines) - 1);
        u32 row = element >> log_lines;
        u32 global_line = blockIdx.x << log_lines | line;
        u32 column = global_line & ((1u << log_stride) - 1);
        u32 step = 2 * (INVERSE ? -column : column) + coset;
        u32 log_span = log_length + log_stride;
        return {(global_line >> log_stride << log_span) + (row << log_stride) + column,
                line << log_length | row,
                reverse_bits(row, log_length) * step << (roots.log_order - 1 - log_span)};
    }

    DEVICE Fr twisted(const Fr &x, u32 twiddle) const {
        return twiddle == 0 ? x : x * roots.power(twiddle);
    }

    // With the j-th power of the root of order 2^log_span, or of its inverse.
    DEVICE void butterfly(Fr &x, Fr &y, u32 j, u32 log_span) const {
        if (!INVERSE && j != 0) {
            y = y * roots.small(j, log_span);
        }
        Fr difference = x - y;
        x = x + y;
        y = INVERSE && j != 0 ? difference * roots.small(-j, log_span) : difference;
    }

    // One or two layers, in registers, on elements that lie 2^log_gap apart. Neighbouring threads
    // share their roots, so whole warps skip the product where that is 1.
    template <u32 LAYERS> DEVICE void layers(Tile &tile, u32 log_gap) const {
        u32 log_groups = log_tile - LAYERS - log_gap;
        for (u32 t = threadIdx.x; t < 1u << (log_tile - LAYERS); t += blockDim.x) {
            u32 j = t >> log_groups;
            u32 first = (t & ((1u << log_groups) - 1)) << (log_gap + LAYERS) | j;
            Fr x[1 << LAYERS];
            UNROLL for (u32 i = 0; i < 1 << LAYERS; i++) { x[i] = tile.get(first | i << log_gap); }
            UNROLL for (u32 step = 0; step < LAYERS; step++) {
                u32 layer = INVERSE ? LAYERS - 1 - step : step;
                UNROLL for (u32 i = 0; i < 1 << LAYERS; i++) {
                    if (!(i >> layer & 1)) {
                        u32 power = (i & ((1u << layer) - 1)) << log_gap | j;
                        butterfly(x[i], x[i | 1 << layer], power, log_gap + layer + 1);
                    }
                }
            }
            UNROLL for (u32 i = 0; i < 1 << LAYERS; i++) { tile.set(first | i << log_gap, x[i]); }
        }
        __syncthreads();
    }

    DEVICE void run(Fr *vector) const {
        __shared__ Tile tile;
        for (u32 e = threadIdx.x; e < 1u << log_tile; e += blockDim.x) {
            Place at = place(e);
            Fr x = vector[at.in_memory];
            tile.set(at.in_tile, INVERSE ? x : twisted(x, at.twiddle));
        }
        __syncthreads();
        u32 paired = log_length & ~1u;
        if (INVERSE && paired < log_length) {
            layers<1>(tile, paired);
        }
        for (u32 done = 0; done < paired; done += 2) {
            layers<2>(tile, INVERSE ? paired - 2 - done : done);
        }
        if (!INVERSE && paired < log_length) {
            layers<1>(tile, paired);
        }
        for (u32 e = threadIdx.x; e < 1u << log_tile; e += blockDim.x) {
            Place at = place(e);
            Fr x = tile.get(at.in_tile);
            if (INVERSE && differentiates) {
                x = x.times_word(reverse_bits(at.in_memory, roots.log_order - 1));
            }
            vector[at.in_memory] = INVERSE ? twisted(x, at.twiddle) : x;
        }
    }
};

KERNEL(BLOCK, 6)
ntt_forward(Fr *vector, u32 log_n, const Fr *roots, u32 log_fine, u32 log_length, u32 log_stride) {
    Pass<Direction::FORWARD>{
        {roots, log_n + 1, log_fine}, min(log_n, LOG_TILE), log_length, log_stride, 0, false}
        .run(vector);
}

KERNEL(BLOCK, 6)
ntt_inverse(Fr *vector, u32 log_n, const Fr *roots, u32 log_fine, u32 log_length, u32 log_stride,
            int coset, u32 differentiates) {
    Pass<Direction::INVERSE>{
        {roots, log_n + 1, log_fine}, min(log_n, LOG_TILE), log_length, log_stride, coset,
        differentiates != 0}
        .run(vector);
}
