/** Filecoin's four Groth16 circuits, variable for variable as the official parameter files were made for them. */
package sluice.filecoin.circuit;
