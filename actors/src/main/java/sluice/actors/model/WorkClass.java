package sluice.actors.model;

/** The classes of credit, most urgent first. Each has its own slots, so that none can starve another of memory. */
public enum WorkClass {
    WINNING,
    WINDOW,
    SEALING
}
