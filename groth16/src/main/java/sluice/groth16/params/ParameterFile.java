package sluice.groth16.params;

/** An open {@code .params} file. */
public final class ParameterFile {}
