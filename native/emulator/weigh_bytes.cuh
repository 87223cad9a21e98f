// What the tensor cores compute in cuda/weigh_bytes.cuh, for one thread.
#pragma once
#include <platform.cuh>

template <class Table, bool COPIES> struct ByteWeigher {
    void weigh(const u32 (&x)[12], u32 (&quarters)[4][4]) const {
        static constexpr Table table;
        u64 columns[12] = {};
        for (int i = 0; i < 48; i++) {
            for (int j = 0; j < 12; j++) {
                columns[j] += (u64)(x[i / 4] >> i % 4 * 8 & 0xff) * table.weights[i][j];
            }
        }
        for (int q = 0; q < 4; q++) {
            u64 total = 0;
            for (int j = 3 * q; j < 3 * q + 3; j++) {
                quarters[q][j % 3] = total += columns[j];
                total >>= 32;
            }
            quarters[q][3] = total;
        }
    }
};
