// A sum of 48 constants, weighted by the bytes of a number, for all 32 threads of a warp at once.
// It is a product of byte matrices, 32 x 48 by 48 x 48, and so work for the tensor cores.
#pragma once
#include <platform.cuh>

namespace tensor {

// The 48 columns of the product are taken eight at a time.
constexpr int TILES = 6;

// A warp's threads exchange 16 bytes at a time through four planes of shared memory. The two spare
// places put the planes in different banks.
DEVICE uint4 &place(u32 plane, u32 thread) {
    __shared__ uint4 planes[4][BLOCK + 2];
    return planes[plane][thread];
}

// The constants as B operands, four registers to a load: a pair for the first 32 bytes of each
// tile, then one for its last 16. A thread receives columns 2 q and 2 q + 1 of every tile, where q
// is its place in its quad. The columns are dealt out so that those make up quarter q of the sum.
struct Operands {
    static constexpr int LOADS = (3 * TILES + 3) / 4;
    alignas(16) u32 words[LOADS][WARP][4] = {};

    CONSTANT Operands(const u32 (&weights)[48][12]) {
        for (int i = 0; i < 3 * TILES; i++) {
            int plane = i < 2 * TILES ? i % 2 : 2;
            int tile = i < 2 * TILES ? i / 2 : i - 2 * TILES;
            for (int lane = 0; lane < (int)WARP; lane++) {
                int column = lane / 8 * 12 + tile * 2 + lane / 4 % 2;
                for (int j = 0; j < 4; j++) {
                    u32 word = weights[plane * 16 + lane % 4 * 4 + j][column / 4];
                    words[i / 4][lane][i % 4] |= (word >> column % 4 * 8 & 0xff) << j * 8;
                }
            }
        }
    }
};

template <class Table> __device__ const Operands operands{Table().weights};

// Each thread names a place. Thread q of quad g gets word q of those named by the threads g, g + 8,
// g + 16 and g + 24, which is how A operands are laid out.
DEVICE void load_transposed(const uint4 *place, u32 (&a)[4]) {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(a[0]), "=r"(a[1]), "=r"(a[2]), "=r"(a[3])
                 : "r"((u32)__cvta_generic_to_shared(place))
                 : "memory");
}

DEVICE void add_16_bytes(u32 (&d)[4], const u32 *a, u32 b) {
    asm volatile("mma.sync.aligned.m16n8k16.row.col.s32.u8.u8.s32"
                 " {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
                 : "+r"(d[0]), "+r"(d[1]), "+r"(d[2]), "+r"(d[3])
                 : "r"(a[0]), "r"(a[1]), "r"(b));
}

DEVICE void add_32_bytes(u32 (&d)[4], const u32 *a, const u32 *b) {
    asm volatile("mma.sync.aligned.m16n8k32.row.col.s32.u8.u8.s32"
                 " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                 : "+r"(d[0]), "+r"(d[1]), "+r"(d[2]), "+r"(d[3])
                 : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
}

// The sum of pairs[i] * 2^(16 i), each below 2^31, as three words and what overflows them.
DEVICE uint4 joined(const u32 (&pairs)[TILES]) {
    uint4 sum;
    sum.x = add_first(pairs[0], pairs[1] << 16);
    sum.y = add_next(pairs[2], __funnelshift_r(pairs[1], pairs[3], 16));
    sum.z = add_next(pairs[4], __funnelshift_r(pairs[3], pairs[5], 16));
    sum.w = add_next(pairs[5] >> 16, 0);
    return sum;
}

} // namespace tensor

// The sum over i of (byte i of x) * Table().weights[i]. It comes as the sum of quarters[q], of four
// limbs, times 2^(96 q). Every thread of the warp must call this.
template <class Table> DEVICE void weigh_bytes(const u32 (&x)[12], u32 (&quarters)[4][4]) {
    using namespace tensor;
    u32 thread = threadIdx.x, lane = thread % WARP;
    UNROLL for (int i = 0; i < 3; i++) {
        place(i, thread) = {x[4 * i], x[4 * i + 1], x[4 * i + 2], x[4 * i + 3]};
    }
    __syncwarp();
    // These loads stay behind the barrier, where the product no longer needs their registers.
    alignas(16) u32 b[4 * Operands::LOADS];
    UNROLL for (int i = 0; i < Operands::LOADS; i++) {
        *(uint4 *)&b[4 * i] = __ldca((const uint4 *)operands<Table>.words[i][lane]);
    }
    u32 heads[2][4], tails[4];
    const uint4 *head = &place(lane / 16, thread & ~16u);
    load_transposed(head, heads[0]);
    load_transposed(head + 16, heads[1]);
    load_transposed(&place(2, thread), tails);
    __syncwarp();

    uint4 *results = &place(lane % 4, thread - lane + lane / 4);
    // Sixteen threads' numbers at a time. A column is at most 48 * 255^2 < 2^22.
    UNROLL for (int half = 0; half < 2; half++) {
        u32 upper[TILES], lower[TILES];
        UNROLL for (int tile = 0; tile < TILES; tile++) {
            u32 columns[4] = {};
            add_32_bytes(columns, heads[half], &b[2 * tile]);
            add_16_bytes(columns, &tails[2 * half], b[2 * TILES + tile]);
            upper[tile] = columns[0] + (columns[1] << 8);
            lower[tile] = columns[2] + (columns[3] << 8);
        }
        results[16 * half] = joined(upper);
        results[16 * half + 8] = joined(lower);
    }
    __syncwarp();

    UNROLL for (int q = 0; q < 4; q++) {
        uint4 quarter = place(q, thread);
        quarters[q][0] = quarter.x;
        quarters[q][1] = quarter.y;
        quarters[q][2] = quarter.z;
        quarters[q][3] = quarter.w;
    }
}
