// The values of a circuit's rows, from its templates and a compact witness. TemplateTables.java
// lays out the tables.
#pragma once
#include "fields.cuh"
#include "grid.cuh"
#include "subset.cuh"

// A variable is an index with one of these in its low two bits. In a template the index counts from
// the placement's first variable of that kind. An import leads to a variable of the whole circuit:
// a BIT, a SCALAR or ONE.
enum VariableKind : u32 { BIT, SCALAR, INPUT, IMPORT };
constexpr u32 ONE = IMPORT;

struct alignas(8) Term {
    u32 variable;
    u32 coefficient;
};

// A row is small if it has a few terms, each a bit or ONE with a small coefficient. That is nearly
// every row outside Poseidon. Its terms hold their coefficients, and other terms an index.

// The index of the coefficient 1.
constexpr u32 UNIT = 0;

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

// Both lists of scalars are numbered as the whole witness's. Of the first, only the inputs and the
// imported ones need be there, and of the second only the placement's own.
struct Assignment {
    const Fr *shared;
    const Fr *own;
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

    // A term's variable and coefficient.
    struct Operands {
        Fr value, factor;
        bool multiplies;
    };

    // Without a product, the value is the whole term.
    DEVICE Operands fetch(Term term, const Coefficient *coefficients) const {
        u32 variable = resolve(term.variable);
        const Coefficient &coefficient = coefficients[term.coefficient];
        if ((variable & 3) == SCALAR) {
            const Fr *scalars = (term.variable & 3) == SCALAR ? own : shared;
            return {scalars[variable >> 2], coefficient.montgomery, term.coefficient != UNIT};
        }
        return {
            variable == ONE || bit_at(bitmap, variable >> 2) ? coefficient.plain : Fr{}, {}, false};
    }

    // Each term is read while the one before is multiplied.
    DEVICE Fr evaluate(const Term *term, const Term *end, const Coefficient *coefficients) const {
        Fr total = {};
        Operands next = term < end ? fetch(*term, coefficients) : Operands{};
        ROLLED while (term < end) {
            Operands now = next;
            if (++term < end) {
                next = fetch(*term, coefficients);
            }
            total = total + (now.multiplies ? now.value * now.factor : now.value);
        }
        return total;
    }

    DEVICE int evaluate_small(const Term *term, const Term *end) const {
        int total = 0;
        for (; term < end; term++) {
            u32 variable = resolve(term->variable);
            total += variable == ONE || bit_at(bitmap, variable >> 2) ? (int)term->coefficient : 0;
        }
        return total;
    }
};

// What a row with the values x in A and y in B leaves in the vectors a and b, either of which may
// be null. DeviceShape.java has the same list.
enum class RowOutput : u32 {
    // a = x and b = y.
    VALUES,
    // a = x y / R, which for a satisfied row is c / R.
    PRODUCT,
    // The first that is there becomes (x b + y a) / 2^32, with x and y less the row's shifts.
    CROSS_PRODUCT
};

// Row r of a template has its A terms from starts[2 r] and its B terms from starts[2 r + 1], in
// which the top bits say more: whether it is small, and above that two bits for each of its shifts,
// plus one.
constexpr u32 SMALL = 1u << 27;

// One row at one placement, and which of its sides the output needs.
struct Row {
    const Term *first, *middle, *end;
    u32 flags;

    DEVICE Row(const u32 *starts, const Term *terms, u32 row, RowOutput output, bool a, bool b)
        : flags(starts[2 * row + 1] & ~(SMALL - 1)) {
        middle = terms + (starts[2 * row + 1] ^ flags);
        first = (output == RowOutput::CROSS_PRODUCT ? b : a) ? terms + starts[2 * row] : middle;
        end = (output == RowOutput::VALUES ? b : a) ? terms + starts[2 * row + 2] : middle;
    }

    DEVICE int shift_of_a() const { return (int)(flags >> 28 & 3) - 1; }

    DEVICE int shift_of_b() const { return (int)(flags >> 30) - 1; }
};

DEVICE void store_values(const Fr &x, const Fr &y, Fr *a, Fr *b, u32 at) {
    if (a) {
        a[at] = x;
    }
    if (b) {
        b[at] = y;
    }
}

DEVICE Fr element_of(int k) {
    Fr size = {{(u32)max(k, -k)}};
    return k < 0 ? -size : size;
}

// 2^480 mod r, which turns a division by R into one by 2^32.
DEVICE u32 undoes_r(int i) {
    constexpr u32 limbs[] = {0xbd8c85fe, 0x8427cc90, 0x0fe630be, 0xc8ff7852,
                             0x27715045, 0x2b4d2b66, 0xe5a19691, 0x05753400};
    return limbs[i];
}

// Evaluates the listed rows of a template at `copies` placements, one thread a row of each.
// Neighbouring threads take the same row of different placements, so they read the same terms and
// finish together.
KERNEL(BLOCK, 1)
evaluate_rows(const u32 *starts, const Term *terms, u32 rows, const Placement *placements,
              u32 copies, const u32 *imports, const u32 *bitmap, RowOutput output, Fr *a, Fr *b,
              const u32 *list, const Coefficient *coefficients, const Fr *shared, const Fr *own) {
    if (thread_index() / copies >= rows) {
        return;
    }
    u32 number = list[thread_index() / copies];
    Assignment assignment = {shared, own, bitmap, imports, placements[thread_index() % copies]};
    Row row(starts, terms, number, output, a, b);
    Fr x = assignment.evaluate(row.first, row.middle, coefficients);
    Fr y = assignment.evaluate(row.middle, row.end, coefficients);
    u32 at = assignment.placement.first_row + number;
    if (output == RowOutput::VALUES) {
        store_values(x, y, a, b, at);
    } else if (output == RowOutput::PRODUCT) {
        a[at] = x * y;
    } else {
        Fr of_x = b ? b[at] : Fr{}, of_y = a ? a[at] : Fr{};
        x = x - element_of(row.shift_of_a());
        y = y - element_of(row.shift_of_b());
        (a ? a : b)[at] = (x * of_x + y * of_y) * Fr::from(undoes_r);
    }
}

// Evaluates the small rows among all the template's. Memory bounds this, so neighbouring threads
// take neighbouring rows, and neighbouring blocks the same rows of different placements.
KERNEL(BLOCK, 1)
evaluate_small_rows(const u32 *starts, const Term *terms, u32 rows, const Placement *placements,
                    u32 copies, const u32 *imports, const u32 *bitmap, RowOutput output, Fr *a,
                    Fr *b) {
    u32 number = blockIdx.x / copies * BLOCK + threadIdx.x;
    if (number >= rows) {
        return;
    }
    Row row(starts, terms, number, output, a, b);
    if (!(row.flags & SMALL)) {
        return;
    }
    Assignment assignment = {nullptr, nullptr, bitmap, imports, placements[blockIdx.x % copies]};
    int x = assignment.evaluate_small(row.first, row.middle);
    int y = assignment.evaluate_small(row.middle, row.end);
    u32 at = assignment.placement.first_row + number;
    if (output == RowOutput::VALUES) {
        store_values(element_of(x), element_of(y), a, b, at);
    } else if (output == RowOutput::PRODUCT) {
        a[at] = element_of(x * y) * Fr{{1}};
    } else {
        x -= b ? row.shift_of_a() : 0;
        y -= a ? row.shift_of_b() : 0;
        Fr of_x = x ? b[at] : Fr{}, of_y = y ? a[at] : Fr{};
        (a ? a : b)[at] = of_x.times_int(x) + of_y.times_int(y);
    }
}
