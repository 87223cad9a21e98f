/**
 * Runs one description of a {@link sluice.groth16.synthesis.Circuit} in two ways: {@link
 * sluice.groth16.synthesis.ShapeRecorder} keeps its rows and drops its values, and {@link
 * sluice.groth16.synthesis.Floorplan} writes its values and never builds a row.
 */
package sluice.groth16.synthesis;
