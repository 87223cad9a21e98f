// Products in Fp at their full 24 limbs, which a warp reduces together on its tensor core.
#pragma once
#include "fields.cuh"
#include <weigh_bytes.cuh>

// What each byte of the low N - 1 limbs is worth after a division by 2^(32 (N - 1)), modulo p.
struct ByteWeights {
    static constexpr int N = Fp::N;
    u32 weights[4 * N][N] = {};

    CONSTANT ByteWeights() {
        u32 power[N + 1] = {1};
        for (int bit = 32 * (N - 1) - 1; bit >= 0; bit--) {
            u64 total = 0;
            for (int i = 0, odd = power[0] & 1; i < N; i++) {
                power[i] = total = (total >> 32) + power[i] + (odd ? FpParameters::modulus(i) : 0);
            }
            for (int i = 0; i < N; i++) {
                weights[bit / 8][i] = power[i] = power[i] >> 1 | power[i + 1] << 31;
            }
        }
    }
};

// A natural number of twice Fp's limbs. Sums and differences are modulo R^2.
struct Wide {
    static constexpr int N = 2 * Fp::N;
    u32 limb[N];

    // Adds the limbs of b from `first` on.
    DEVICE Wide plus(const Wide &b, int first) const {
        Wide sum = *this;
        UNROLL for (int i = 0; i < N; i++) {
            if (i >= first) {
                sum.limb[i] =
                    i == first ? add_first(limb[i], b.limb[i]) : add_next(limb[i], b.limb[i]);
            }
        }
        return sum;
    }

    DEVICE Wide operator-(const Wide &b) const {
        Wide d = {{sub_first(limb[0], b.limb[0])}};
        UNROLL for (int i = 1; i < N; i++) { d.limb[i] = sub_next(limb[i], b.limb[i]); }
        return d;
    }

    // This plus p R / 2, which is more than any product of factors below 2 p.
    DEVICE Wide raised() const {
        Wide half = {};
        UNROLL for (int i = 0; i < Fp::N; i++) {
            half.limb[Fp::N - 1 + i] |= FpParameters::modulus(i) << 31;
            half.limb[Fp::N + i] = FpParameters::modulus(i) >> 1;
        }
        return plus(half, Fp::N - 1);
    }
};

// A sum of elements, each times a word. A wide multiply-add wants an aligned pair of registers, so
// it is kept in two halves: half[0] takes the products that start at even limbs, and half[1] the
// rest.
struct RowSum {
    static constexpr int N = Fp::N;
    Wide half[2] = {};

    // The first row has nothing to add to.
    DEVICE void start(const Fp &v, u32 word) {
        UNROLL for (int j = 0; j < N; j++) {
            multiply_wide(half[j % 2].limb[j], half[j % 2].limb[j + 1], v.limb[j], word);
        }
    }

    // Adds limb j of v times the word at limb row + j, for j = first, first + 2 and so on.
    DEVICE void add_chain(const Fp &v, u32 word, int row, int first, bool takes_carry) {
        u32 *sum = half[(row + first) % 2].limb + row;
        UNROLL for (int j = 0; j < N; j++) {
            if (j == first && !takes_carry) {
                mad_first(sum[j], sum[j + 1], v.limb[j], word);
            } else if (j >= first && (j - first) % 2 == 0) {
                mad_next(sum[j], sum[j + 1], v.limb[j], word);
            }
        }
    }

    // Adds v * word * 2^(32 row), without the limbs of v below `from`. Rows come in order, and the
    // whole stays below 2^(32 (row + N + 1)), so that limb row + N takes any carry.
    //
    // From row 2 on, a row starts with the carry of the chain before, which after another row is
    // zero. Without that link, the assembler runs more chains at once than it has carry flags.
    DEVICE void add(const Fp &v, u32 word, int row, int from = 0) {
        add_chain(v, word, row, from | 1, row > 1);
        if (from < N - 1) {
            add_chain(v, word, row, from + from % 2, false);
            u32 &top = half[(row + 1) % 2].limb[row + N];
            top = add_next(top, 0);
        }
    }

    DEVICE Wide total() const { return half[0].plus(half[1], 1); }
};

// 144 multiply-adds.
DEVICE Wide wide_product(const Fp &a, const Fp &b) {
    RowSum sum;
    sum.start(a, b.limb[0]);
    UNROLL for (int i = 1; i < Fp::N; i++) { sum.add(a, b.limb[i], i); }
    return sum.total();
}

// 78 multiply-adds, for a < R / 2.
DEVICE Wide wide_square(const Fp &a) {
    RowSum sum;
    sum.start(a.row_of_square(0), a.limb[0]);
    UNROLL for (int i = 1; i < Fp::N; i++) { sum.add(a.row_of_square(i), a.limb[i], i, i); }
    return sum.total();
}

// a b + c d, for a + c < R.
DEVICE Wide wide_dot(const Fp &a, const Fp &b, const Fp &c, const Fp &d) {
    RowSum sum;
    sum.start(a, b.limb[0]);
    UNROLL for (int i = 0; i < Fp::N; i++) {
        if (i > 0) {
            sum.add(a, b.limb[i], i);
        }
        sum.add(c, d.limb[i], i);
    }
    return sum.total();
}

// x / R modulo p, and less than x / R + 1.0001 p. The tensor core replaces the low N - 1 limbs by a
// number below 2^14 p, and one row of Montgomery's reduction clears the next. DistMSM (ASPLOS 2024)
// also reduces on tensor cores.
template <bool COPIES>
DEVICE Fp reduced(const Wide &x, const ByteWeigher<ByteWeights, COPIES> &weigher) {
    constexpr int N = Fp::N;
    u32 low[N] = {}, quarters[4][4];
    UNROLL for (int j = 0; j < N - 1; j++) { low[j] = x.limb[j]; }
    weigher.weigh(low, quarters);

    // Quarters 0 and 2 start at odd limbs, and the others at even ones.
    RowSum sum = {{x}};
    u32 *even = sum.half[0].limb, *odd = sum.half[1].limb;
    UNROLL for (int j = 0; j < N - 2; j++) {
        odd[N - 1 + j] = j % 6 < 4 ? quarters[j / 6 * 2][j % 6] : 0;
        u32 addend = j % 6 < 4 ? quarters[j / 6 * 2 + 1][j % 6] : 0;
        even[N + 2 + j] =
            j == 0 ? add_first(even[N + 2], addend) : add_next(even[N + 2 + j], addend);
    }
    odd[N - 1] = add_first(odd[N - 1], even[N - 1]);
    sum.add(Fp::from(FpParameters::modulus), odd[N - 1] * FpParameters::NEGATED_INVERSE, N - 1);

    Fp result;
    result.limb[0] = add_first(even[N], odd[N]);
    UNROLL for (int j = 1; j < N; j++) { result.limb[j] = add_next(even[N + j], odd[N + j]); }
    return result;
}
