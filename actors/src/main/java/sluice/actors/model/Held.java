package sluice.actors.model;

/** An attempt that occupies one of a worker's slots. */
public record Held(AttemptId attempt, String circuit, WorkClass work, Stage stage, boolean alone) {}
