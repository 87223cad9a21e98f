package sluice.actors.model;

/** What work a worker takes. Work that it already holds runs on in every mode. */
public enum Mode {
    /** Loading, warming or testing itself. */
    STARTING,
    SERVING,
    /** Takes WinningPoSt only. */
    CORDONED,
    /** Takes nothing, and still holds work. */
    DRAINING,
    /** Takes nothing and holds nothing, so it can be stopped. */
    DRAINED,
    /** Blamed for a wrong result. It takes nothing until it is resumed, or is the last for a PoSt. */
    SET_ASIDE;

    public boolean takes(WorkClass work) {
        return this == SERVING || (this == CORDONED && work == WorkClass.WINNING);
    }
}
