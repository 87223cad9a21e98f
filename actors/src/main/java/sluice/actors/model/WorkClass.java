package sluice.actors.model;

/** The classes of credit, most urgent first. Each has its own slots, so that none can starve another of memory. */
public enum WorkClass {
    WINNING,
    WINDOW,
    SEALING;

    /** The class of a circuit id such as {@code wpost-32g}. */
    public static WorkClass of(String circuit) {
        if (circuit.startsWith("winning")) {
            return WINNING;
        }
        return circuit.startsWith("wpost") ? WINDOW : SEALING;
    }
}
