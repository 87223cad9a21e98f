package sluice.gpu.cuda;

import java.lang.foreign.MemorySegment;
import sluice.gpu.cuda.driver.Slices;

/** Where a witness's scalars, the quotient's two vectors and the sums' scratch lie while a partition is proved. */
sealed interface Workspace permits TwoVectors, OneVector {
    /** Scratch from an address on, and how much of it a sum should take. */
    record Room(long address, long bytes) {
        /** Sums of small circuits may take this much, though their vectors are shorter. */
        private static final long LEAST_BYTES = 512 << 20;

        public Room {
            bytes = Math.max(bytes, LEAST_BYTES);
        }
    }

    /** Queues work on some elements of both vectors. */
    @FunctionalInterface
    interface Piecewise {
        void run(long first, long second, long result, int elements);
    }

    /** It leaves the first vector alone. */
    Room roomForQuotientSum();

    /** It leaves {@link #allScalars} alone. */
    Room roomForWitnessSums();

    /** Starts a partition. Its scalars must stay as they are until it has ended. */
    void start(MemorySegment scalars, Slices slices);

    /** Where a solver may write all the scalars, before {@link #startSolved}. */
    long roomToSolve();

    /** Starts a partition whose scalars have been made on the card. */
    void startSolved(Slices slices);

    /** The address of the scalars that any row may name: the inputs, and those that are imported. */
    long sharedScalars();

    /** The address that scalar 0 would have, for the next kernel to read a range of the scalars. */
    long ownScalars(int first, int count);

    /** The address of all the scalars, for use once the first vector is no longer needed. */
    long allScalars(Slices slices);

    long first();

    /** Where the second vector is computed. That may be in the first one's place, until it is set aside. */
    long second();

    void setSecondAside(Slices slices);

    /** Makes a vector, at {@link #first} or {@link #second}, from the first and the one that was set aside. */
    void combine(long result, Slices slices, Piecewise body);
}
