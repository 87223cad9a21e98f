package sluice.gpu.cuda;

import sluice.gpu.cuda.driver.Slices;
import sluice.groth16.curve.Point;

/** The scalars for the bases of section h, made from a witness in two vectors of the domain's size. */
interface DeviceQuotient {
    /**
     * Leaves them in the first vector, as plain values. The second is free afterwards.
     *
     * @param pass runs before each pass of a transform, and starts its slice
     */
    void compute(Workspace workspace, long bitmap, Slices slices, Runnable pass);

    /** How many bits of the scalars' indexes are reversed. */
    int reversedBits();

    /** What the sum of those multiples adds to the proof. */
    Point term(Point sum);
}
