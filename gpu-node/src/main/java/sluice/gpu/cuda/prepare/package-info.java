/** Making parameters on a card: prepared files, and the points of test parameters. */
package sluice.gpu.cuda.prepare;
