// The values of a circuit's rows, from its templates and a compact witness. DeviceShape.java lays
// out the tables.
#pragma once
#include "fields.cuh"
#include "grid.cuh"
#include "selection.cuh"

// A variable is an index with one of these in its low two bits. In a template the index counts from
// the placement's first variable of that kind. An import leads to a variable of the whole circuit:
// a BIT, a SCALAR or ONE.
enum VariableKind : u32 { BIT, SCALAR, INPUT, IMPORT };
constexpr u32 ONE = IMPORT;

struct alignas(8) Term {
    u32 variable;
    u32 coefficient;
};

// The plain form is added for a bit, and the Montgomery form multiplies a plain scalar.
struct Coefficient {
    Fr plain;
    Fr montgomery;
};

struct Placement {
    u32 first_row;
    u32 first_bit;
    u32 first_scalar;
    u32 first_input;
    u32 first_import;
};

struct Assignment {
    const Fr *scalars;
    const u32 *bitmap;
    const u32 *imports;
    Placement placement;

    DEVICE u32 resolve(u32 local) const {
        u32 index = local >> 2;
        switch (local & 3) {
        case BIT:
            return (placement.first_bit + index) << 2 | BIT;
        case SCALAR:
            return (placement.first_scalar + index) << 2 | SCALAR;
        case INPUT:
            return (placement.first_input + index) << 2 | SCALAR;
        default:
            return imports[placement.first_import + index];
        }
    }

    DEVICE Fr evaluate(const Term *term, const Term *end, const Coefficient *coefficients) const {
        Fr total = {};
        for (; term < end; term++) {
            u32 variable = resolve(term->variable);
            const Coefficient &coefficient = coefficients[term->coefficient];
            if ((variable & 3) == SCALAR) {
                Fr value = scalars[variable >> 2], factor = coefficient.montgomery;
                total = total + value * factor;
            } else if (variable == ONE || bit_at(bitmap, variable >> 2)) {
                Fr addend = coefficient.plain;
                total = total + addend;
            }
        }
        return total;
    }
};

// What a row with the values x in A and y in B leaves in the two vectors. DeviceShape.java has the
// same list.
enum class RowOutput : u32 {
    // a = x and b = y.
    VALUES,
    // b = x y / R, which for a satisfied row is c / R.
    PRODUCT,
    // a = (x b + y a) / R, with x less 1 in a shifted row.
    CROSS_PRODUCT
};

// Set in the start of a shifted row's B terms.
constexpr u32 SHIFTED = 0x80000000;

// Evaluates a template at `copies` placements, one thread a row of each. Neighbouring threads take
// the same row of different placements, so they read the same terms and finish together.
// Row r has its A terms from starts[2 r] and its B terms from starts[2 r + 1].
KERNEL(BLOCK, 1)
evaluate_rows(const u32 *starts, const Term *terms, u32 rows, const Coefficient *coefficients,
              const Placement *placements, u32 copies, const u32 *imports, const Fr *scalars,
              const u32 *bitmap, RowOutput output, Fr *a, Fr *b) {
    u32 row = thread_index() / copies;
    if (row >= rows) {
        return;
    }
    Assignment assignment = {scalars, bitmap, imports, placements[thread_index() % copies]};
    const Term *middle = terms + (starts[2 * row + 1] & ~SHIFTED);
    Fr x = assignment.evaluate(terms + starts[2 * row], middle, coefficients);
    Fr y = assignment.evaluate(middle, terms + starts[2 * row + 2], coefficients);
    u32 at = assignment.placement.first_row + row;
    if (output == RowOutput::VALUES) {
        a[at] = x;
        b[at] = y;
    } else if (output == RowOutput::PRODUCT) {
        b[at] = x * y;
    } else {
        Fr shift = {{starts[2 * row + 1] & SHIFTED ? 1u : 0u}}, of_x = b[at], of_y = a[at];
        a[at] = (x - shift) * of_x + y * of_y;
    }
}
