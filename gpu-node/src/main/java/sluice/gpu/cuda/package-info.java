/**
 * The prover on a CUDA card: all the host logic around the kernels in {@code native/kernels}.
 *
 * <p>{@link sluice.gpu.cuda.CudaBackend} is the way in. Device addresses are plain longs. {@code docs/cuda.md} follows
 * a partition through the classes.
 */
package sluice.gpu.cuda;
