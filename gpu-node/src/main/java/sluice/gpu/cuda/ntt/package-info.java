/** Number-theoretic transforms of vectors of scalars. */
package sluice.gpu.cuda.ntt;
