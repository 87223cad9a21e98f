// The steps of a transform in Fr, on numbers that are not fully reduced (after Harvey, "Faster
// arithmetic for number-theoretic transforms").
//
// A number is low if it is below r + e, and loose if it is below 2 r + e. The slack e starts at
// r / 2^29, and at most doubles with each layer. A pass has at most 18 layers and starts from
// reduced numbers, so e stays below r / 2^10, where 256 bits leave room for r / 5.
#pragma once
#include "roots.cuh"

enum class Direction { FORWARD, INVERSE };

namespace lazy {

DEVICE u32 minus_r(int i) { return (i == 0) + ~FrParameters::modulus(i); }

// From loose to low, by the top limb alone.
DEVICE Fr lowered(Fr x) {
    add_if(x.limb[Fr::N - 1] > FrParameters::modulus(Fr::N - 1), x.limb, Fr::from(minus_r).limb);
    return x;
}

// From loose to reduced. The top limb nearly always shows that lowering was enough.
DEVICE Fr reduced(const Fr &loose) {
    Fr x = lowered(loose);
    bool doubtful = x.limb[Fr::N - 1] >= FrParameters::modulus(Fr::N - 1);
    return __builtin_expect(doubtful, 0) ? x.canonical() : x;
}

// From two low numbers to a loose one.
DEVICE Fr difference(const Fr &x, const Fr &y) { return x.minus(y, Fr::from(Fr::twice_modulus)); }

// From two low numbers to their loose sum and difference.
DEVICE void add_and_subtract(Fr &x, Fr &y) {
    Fr d = difference(x, y);
    x = x.plain_sum(y);
    y = d;
}

// With the j-th power of the root of order 2^log_span, or of its inverse. Going forward, the
// numbers are loose before and after. Going back, they are low.
template <Direction DIRECTION>
DEVICE void butterfly(Fr &x, Fr &y, const Roots &roots, u32 j, u32 log_span) {
    if (DIRECTION == Direction::FORWARD) {
        y = j == 0 ? lowered(y) : roots.small(j, log_span).times(y);
        x = lowered(x);
        add_and_subtract(x, y);
    } else {
        Fr sum = lowered(x.plain_sum(y));
        y = j == 0 ? lowered(difference(x, y))
                   : roots.small((1u << (log_span - 1)) - j, log_span).times(difference(y, x));
        x = sum;
    }
}

} // namespace lazy
