/** Multi-scalar multiplications by Pippenger's bucket method. */
package sluice.gpu.cuda.msm;
