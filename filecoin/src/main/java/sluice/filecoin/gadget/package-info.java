/**
 * The parts that Filecoin's circuits are built from. The order of their variables and rows, and the side of a row that
 * each term is on, are fixed by the official parameter files: an equivalent but different arrangement proves nothing.
 */
package sluice.filecoin.gadget;
