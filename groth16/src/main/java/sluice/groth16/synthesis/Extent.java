package sluice.groth16.synthesis;

/** The variables of a stretch of a circuit. Counted from the circuit's start, it is also a position in the circuit. */
record Extent(int inputs, int aux, int scalarAux) {
    /** Where every circuit starts: after the input ONE. */
    static final Extent START = new Extent(1, 0, 0);

    Extent plus(int times, Extent other) {
        return new Extent(inputs + times * other.inputs, aux + times * other.aux, scalarAux + times * other.scalarAux);
    }

    Extent minus(Extent other) {
        return plus(-1, other);
    }
}
