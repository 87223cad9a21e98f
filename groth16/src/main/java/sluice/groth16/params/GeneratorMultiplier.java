package sluice.groth16.params;

import java.lang.foreign.MemorySegment;

/**
 * Multiplies the standard generators by many scalars, which is nearly all the work of making test parameters. Scalars
 * are 32 canonical little-endian bytes each, and points are written uncompressed, as parameter files hold them. Both
 * buffers are off the heap. A call uses the whole device, so calls come one at a time, with up to millions of scalars.
 */
public interface GeneratorMultiplier extends AutoCloseable {
    void multiplyG1(MemorySegment scalars, MemorySegment points);

    void multiplyG2(MemorySegment scalars, MemorySegment points);

    @Override
    void close();
}
