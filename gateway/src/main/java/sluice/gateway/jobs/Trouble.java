package sluice.gateway.jobs;

/** Something about a gateway's data folder that its operator must see to. */
public record Trouble(Kind kind, String detail) {
    public enum Kind {
        /** Sealing is refused, or the store cannot be written. */
        DISK_FULL,
        /** Damaged files have been moved out of the way, and not yet deleted. */
        SET_ASIDE
    }
}
