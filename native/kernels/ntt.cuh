// Number-theoretic transforms of size n, as a few passes over memory (Bailey's four-step method).
//
// A pass transforms every line of 2^log_length elements that lie 2^log_stride apart, in shared
// memory, and multiplies by the twiddles that join it to the passes of smaller stride. The inverse
// transform decimates in frequency, from natural to bit-reversed order. The forward one is its
// mirror image, so a pair of them reorders nothing, and the passes where they meet are one kernel.
// Neither divides by n.
//
// Twiddles are powers of psi, a root of unity of order 2 n. That lets an inverse transform multiply
// coefficient k by psi^k or psi^-k at almost no cost, which moves to and from the coset psi
// <psi^2>. It can also multiply coefficient k by k / 2^32, which differentiates.
//
// Cost at n = 2^27, in three passes: 10.5 products by a small root an element, and 3 full ones.
#pragma once
#include "butterflies.cuh"
#include "grid.cuh"

// A block holds 2^LOG_TILE elements; Ntt.java launches by the same.
constexpr u32 LOG_TILE = MOST_LOG_LENGTH + 1;

// Shared memory in two planes of 16 bytes an element.
class Tile {
    uint4 planes[2][1 << LOG_TILE];

    DEVICE uint4 &at(int plane, u32 slot) { return *(uint4 *)((char *)planes[plane] + slot); }

  public:
    // Where element i lies. Places are scrambled so that eight neighbouring threads reach different
    // banks at any power-of-two stride. The slot of i ^ j is the slots of i and j likewise.
    DEVICE static u32 slot(u32 i) {
        return (i ^ ((i >> 3 ^ i >> 6 ^ i >> 7 & 4) & 7)) * sizeof(uint4);
    }

    DEVICE Fr get(u32 slot) {
        uint4 low = at(0, slot), high = at(1, slot);
        return {{low.x, low.y, low.z, low.w, high.x, high.y, high.z, high.w}};
    }

    DEVICE void set(u32 slot, const Fr &x) {
        at(0, slot) = {x.limb[0], x.limb[1], x.limb[2], x.limb[3]};
        at(1, slot) = {x.limb[4], x.limb[5], x.limb[6], x.limb[7]};
    }
};

// One block's share of a pass.
class Pass {
    Tile &tile;
    Fr *vector;
    Roots roots;
    u32 log_tile;
    u32 log_length;
    u32 log_stride;

    struct Place {
        u32 in_memory;
        u32 slot;
        u32 row;
        u32 column;
    };

    // Neighbouring threads take neighbours in memory.
    DEVICE Place place(u32 element) const {
        u32 log_lines = log_tile - log_length;
        u32 line = log_stride == 0 ? element >> log_length : element & ((1u << log_lines) - 1);
        u32 row = log_stride == 0 ? element & ((1u << log_length) - 1) : element >> log_lines;
        u32 global_line = blockIdx.x << log_lines | line;
        u32 column = global_line & ((1u << log_stride) - 1);
        return {(global_line >> log_stride << (log_length + log_stride)) + (row << log_stride) +
                    column,
                Tile::slot(line << log_length | row), row, column};
    }

    // A loose x times the root of order 2 * 2^(log_length + log_stride) to the power step * the
    // row's frequency, reduced.
    DEVICE Fr twisted(const Fr &x, u32 row, u32 step) const {
        u32 exponent = reverse_bits(row, log_length) * step
                       << (roots.log_order - 1 - log_length - log_stride);
        return exponent == 0 ? lazy::reduced(x) : roots.power(exponent) * x;
    }

    // One or two layers, in registers, on elements that lie 2^log_gap apart. Neighbouring threads
    // share their roots, so whole warps skip the product where that is 1.
    template <Direction DIRECTION, u32 LAYERS> DEVICE void layers(u32 log_gap) const {
        u32 log_groups = log_tile - LAYERS - log_gap;
        ROLLED for (u32 t = threadIdx.x; t < 1u << (log_tile - LAYERS); t += blockDim.x) {
            u32 j = t >> log_groups;
            u32 first = Tile::slot((t & ((1u << log_groups) - 1)) << (log_gap + LAYERS) | j);
            Fr x[1 << LAYERS];
            UNROLL for (u32 i = 0; i < 1 << LAYERS; i++) {
                x[i] = tile.get(first ^ Tile::slot(i << log_gap));
            }
            UNROLL for (u32 step = 0; step < LAYERS; step++) {
                u32 layer = DIRECTION == Direction::INVERSE ? LAYERS - 1 - step : step;
                UNROLL for (u32 i = 0; i < 1 << LAYERS; i++) {
                    if (!(i >> layer & 1)) {
                        u32 power = (i & ((1u << layer) - 1)) << log_gap | j;
                        lazy::butterfly<DIRECTION>(x[i], x[i | 1 << layer], roots, power,
                                                   log_gap + layer + 1);
                    }
                }
            }
            UNROLL for (u32 i = 0; i < 1 << LAYERS; i++) {
                tile.set(first ^ Tile::slot(i << log_gap), x[i]);
            }
        }
        __syncthreads();
    }

    template <class Body> DEVICE void for_each_place(Body body) const {
        for (u32 e = threadIdx.x; e < 1u << log_tile; e += blockDim.x) {
            body(place(e));
        }
    }

    // Each two neighbouring rows of a line. Their layer has no products, and so is done on the way
    // to and from the twiddles.
    template <class Body> DEVICE void for_each_pair(Body body) const {
        u32 log_lines = log_stride == 0 ? 0 : log_tile - log_length;
        ROLLED for (u32 pair = threadIdx.x; pair < 1u << (log_tile - 1); pair += blockDim.x) {
            Place even =
                place(pair >> log_lines << (log_lines + 1) | (pair & ((1u << log_lines) - 1)));
            body(even, Place{even.in_memory + (1u << log_stride), even.slot ^ Tile::slot(1),
                             even.row + 1, even.column});
        }
    }

    DEVICE void set_pair(Place even, Place odd, Fr x, Fr y) const {
        lazy::add_and_subtract(x, y);
        tile.set(even.slot, x);
        tile.set(odd.slot, y);
    }

  public:
    DEVICE Pass(Tile &tile, Fr *vector, u32 log_n, const Fr *tables, u32 log_fine, u32 log_length,
                u32 log_stride)
        : tile(tile), vector(vector), roots{tables, log_n + 1, log_fine},
          log_tile(min(log_n, LOG_TILE)), log_length(log_length), log_stride(log_stride) {}

    DEVICE void load() const {
        for_each_place([&](Place at) { tile.set(at.slot, vector[at.in_memory]); });
        __syncthreads();
    }

    DEVICE void load_twisted() const {
        for_each_pair([&](Place even, Place odd) {
            Fr x = vector[even.in_memory], y = vector[odd.in_memory];
            x = twisted(x, even.row, 2 * even.column);
            set_pair(even, odd, x, twisted(y, odd.row, 2 * odd.column));
        });
        __syncthreads();
    }

    // Only the last pass need reduce, since the others are followed by twiddles.
    DEVICE void store() const {
        if (log_length + log_stride + 1 == roots.log_order) {
            for_each_place(
                [&](Place at) { vector[at.in_memory] = lazy::reduced(tile.get(at.slot)); });
        } else {
            for_each_place([&](Place at) { vector[at.in_memory] = tile.get(at.slot); });
        }
    }

    // `coset` is the power of psi^k by which coefficient k is multiplied: -1, 0 or 1.
    DEVICE void store_twisted(int coset) const {
        for_each_pair([&](Place even, Place odd) {
            Fr x = tile.get(even.slot), y = tile.get(odd.slot);
            lazy::add_and_subtract(x, y);
            vector[even.in_memory] = twisted(x, even.row, coset - 2 * even.column);
            vector[odd.in_memory] = twisted(y, odd.row, coset - 2 * odd.column);
        });
    }

    // For the pass of stride 1, between its two directions: it either differentiates or takes a
    // coset.
    DEVICE void weigh(int coset, bool differentiates) const {
        for_each_pair([&](Place even, Place odd) {
            Fr x = tile.get(even.slot), y = tile.get(odd.slot);
            lazy::add_and_subtract(x, y);
            if (differentiates) {
                x = lazy::lowered(x).times_word(reverse_bits(even.in_memory, roots.log_order - 1));
                y = lazy::lowered(y).times_word(reverse_bits(odd.in_memory, roots.log_order - 1));
            } else {
                x = twisted(x, even.row, coset);
                y = twisted(y, odd.row, coset);
            }
            set_pair(even, odd, x, y);
        });
        __syncthreads();
    }

    // Every layer but that of neighbours.
    template <Direction DIRECTION> DEVICE void transform() const {
        constexpr bool INVERSE = DIRECTION == Direction::INVERSE;
        u32 single = ~log_length & 1;
        if (single && !INVERSE) {
            layers<DIRECTION, 1>(1);
        }
        ROLLED for (u32 done = 0; done + single + 1 < log_length; done += 2) {
            layers<DIRECTION, 2>(INVERSE ? log_length - 2 - done : 1 + single + done);
        }
        if (single && INVERSE) {
            layers<DIRECTION, 1>(1);
        }
    }
};

KERNEL(BLOCK, 5)
ntt_inverse(Fr *vector, u32 log_n, const Fr *roots, u32 log_fine, u32 log_length, u32 log_stride,
            int coset) {
    __shared__ Tile tile;
    Pass pass(tile, vector, log_n, roots, log_fine, log_length, log_stride);
    pass.load();
    pass.transform<Direction::INVERSE>();
    pass.store_twisted(coset);
}

// The last pass of an inverse transform and the first of a forward one.
KERNEL(BLOCK, 5)
ntt_turn(Fr *vector, u32 log_n, const Fr *roots, u32 log_fine, u32 log_length, u32, int coset,
         u32 differentiates) {
    __shared__ Tile tile;
    Pass pass(tile, vector, log_n, roots, log_fine, log_length, 0);
    pass.load();
    pass.transform<Direction::INVERSE>();
    pass.weigh(coset, differentiates);
    pass.transform<Direction::FORWARD>();
    pass.store();
}

KERNEL(BLOCK, 5)
ntt_forward(Fr *vector, u32 log_n, const Fr *roots, u32 log_fine, u32 log_length, u32 log_stride) {
    __shared__ Tile tile;
    Pass pass(tile, vector, log_n, roots, log_fine, log_length, log_stride);
    pass.load_twisted();
    pass.transform<Direction::FORWARD>();
    pass.store();
}
