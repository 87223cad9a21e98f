/** Device memory: the budget, layouts within a block, and where a circuit's bases are kept. */
package sluice.gpu.cuda.memory;
