// A sum of 48 constants, weighted by the bytes of a number, for all 32 threads of a warp at once.
// It is a product of byte matrices, 32 x 48 by 48 x 48, and so work for the tensor cores.
#pragma once
#include <platform.cuh>

namespace tensor {

// The 48 columns of the product are taken eight at a time.
constexpr int TILES = 6;

// A warp's threads exchange 16 bytes at a time through four planes of shared memory. The two spare
// places put the planes in different banks.
constexpr u32 PLACE = sizeof(uint4);
constexpr u32 PLANE = (BLOCK + 2) * PLACE;

// An address in shared memory. Unlike a pointer, it takes one register and needs no conversion.
class Shared {
    u32 address;

  public:
    // The assembler would otherwise work the address out again wherever it is used.
    DEVICE Shared(const void *base, u32 offset) : address(__cvta_generic_to_shared(base) + offset) {
        asm volatile("" : "+r"(address));
    }

    DEVICE void write(u32 offset, uint4 x) const {
        asm volatile("st.shared.v4.u32 [%0], {%1, %2, %3, %4};" ::"r"(address + offset), "r"(x.x),
                     "r"(x.y), "r"(x.z), "r"(x.w)
                     : "memory");
    }

    DEVICE void read(u32 offset, u32 *x) const {
        asm volatile("ld.shared.v4.u32 {%0, %1, %2, %3}, [%4];"
                     : "=r"(x[0]), "=r"(x[1]), "=r"(x[2]), "=r"(x[3])
                     : "r"(address + offset)
                     : "memory");
    }

    // Each thread names a place. Thread q of quad g gets word q of those named by the threads g,
    // g + 8, g + 16 and g + 24, which is how A operands are laid out.
    DEVICE void read_transposed(u32 offset, u32 (&a)[4]) const {
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                     : "=r"(a[0]), "=r"(a[1]), "=r"(a[2]), "=r"(a[3])
                     : "r"(address + offset)
                     : "memory");
    }
};

// As Shared, in global memory.
class Global {
    const char *address;

  public:
    DEVICE Global(const void *base, u32 offset) : address((const char *)base + offset) {
        asm volatile("" : "+l"(address));
    }

    DEVICE void read(u32 offset, u32 *x) const {
        *(uint4 *)x = __ldca((const uint4 *)(address + offset));
    }
};

DEVICE const uint4 *planes() {
    __shared__ uint4 all[4 * PLANE / PLACE];
    return all;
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

// A lane's operands: where they are, or in a copy that the block makes in shared memory.
template <class Table, bool COPIES> DEVICE auto operands_of(u32 lane) {
    if constexpr (COPIES) {
        __shared__ uint4 copy[Operands::LOADS * WARP];
        for (u32 i = threadIdx.x; i < Operands::LOADS * WARP; i += BLOCK) {
            copy[i] = ((const uint4 *)operands<Table>.words)[i];
        }
        __syncthreads();
        return Shared(copy, lane * PLACE);
    } else {
        return Global(operands<Table>.words, lane * PLACE);
    }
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

// A thread's addresses for weighing bytes by Table().weights. They are worked out once, since that
// takes a twentieth of a product's instructions. If it COPIES the weights to 2.5 KiB of shared
// memory, then every thread of the block must make one.
template <class Table, bool COPIES> class ByteWeigher {
    using Shared = tensor::Shared;
    static constexpr u32 PLACE = tensor::PLACE, PLANE = tensor::PLANE;

    Shared own, heads, results;
    decltype(tensor::operands_of<Table, COPIES>(0)) operands;

  public:
    DEVICE ByteWeigher(u32 thread = threadIdx.x, u32 lane = threadIdx.x % WARP)
        : own(tensor::planes(), thread * PLACE),
          heads(tensor::planes(), lane / 16 * PLANE + (thread & ~16u) * PLACE),
          results(tensor::planes(), lane % 4 * PLANE + (thread - lane + lane / 4) * PLACE),
          operands(tensor::operands_of<Table, COPIES>(lane)) {}

    // The sum over i of (byte i of x) * weights[i]. It comes as the sum of quarters[q], of four
    // limbs, times 2^(96 q). Every thread of the warp must call this.
    DEVICE void weigh(const u32 (&x)[12], u32 (&quarters)[4][4]) const {
        using tensor::Operands, tensor::TILES;
        UNROLL for (int i = 0; i < 3; i++) {
            own.write(i * PLANE, {x[4 * i], x[4 * i + 1], x[4 * i + 2], x[4 * i + 3]});
        }
        __syncwarp();
        // These loads stay behind the barrier, where the product no longer needs their registers.
        alignas(16) u32 b[4 * Operands::LOADS];
        UNROLL for (int i = 0; i < Operands::LOADS; i++) {
            operands.read(i * WARP * PLACE, &b[4 * i]);
        }
        u32 first_32[2][4], last_16[4];
        heads.read_transposed(0, first_32[0]);
        heads.read_transposed(16 * PLACE, first_32[1]);
        own.read_transposed(2 * PLANE, last_16);
        __syncwarp();

        // Sixteen threads' numbers at a time. A column is at most 48 * 255^2 < 2^22.
        UNROLL for (int half = 0; half < 2; half++) {
            u32 upper[TILES], lower[TILES];
            UNROLL for (int tile = 0; tile < TILES; tile++) {
                u32 columns[4] = {};
                tensor::add_32_bytes(columns, first_32[half], &b[2 * tile]);
                tensor::add_16_bytes(columns, &last_16[2 * half], b[2 * TILES + tile]);
                upper[tile] = columns[0] + (columns[1] << 8);
                lower[tile] = columns[2] + (columns[3] << 8);
            }
            results.write(16 * half * PLACE, tensor::joined(upper));
            results.write((16 * half + 8) * PLACE, tensor::joined(lower));
        }
        __syncwarp();
        UNROLL for (int q = 0; q < 4; q++) { own.read(q * PLANE, quarters[q]); }
    }
};
