package sluice.groth16.synthesis;

/** A circuit together with its input: a header, followed by copies of one body. */
@FunctionalInterface
public interface Circuit {
    /** Synthesizes the header, which may be empty, and returns the body that follows it. */
    Body header(ConstraintSystem cs);

    /** The repeated part. Its copies differ only in their values and in which header variables they use. */
    interface Body {
        /** A body for a circuit that is all header. */
        Body NONE = new Body() {
            @Override
            public int copies() {
                return 0;
            }

            @Override
            public void synthesize(ConstraintSystem cs, int copy) {
                throw new IndexOutOfBoundsException(copy);
            }
        };

        int copies();

        /**
         * The distinct header variables that this copy's rows name, other than ONE. Those at the same position play the
         * same part in every copy.
         */
        default int[] imports(int copy) {
            return new int[0];
        }

        /** Synthesizes one copy. Different copies may be synthesized at once, on different threads. */
        void synthesize(ConstraintSystem cs, int copy);
    }
}
