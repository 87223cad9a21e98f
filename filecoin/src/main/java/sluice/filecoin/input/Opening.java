package sluice.filecoin.input;

import sluice.groth16.field.Fr;

/** A leaf of a Merkle tree with its path. */
public record Opening(Fr leaf, MerklePath path) {}
