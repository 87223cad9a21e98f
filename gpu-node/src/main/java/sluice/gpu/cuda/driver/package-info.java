/** The NVIDIA driver through JCuda: cards, lanes of work, events and pinned memory. */
package sluice.gpu.cuda.driver;
