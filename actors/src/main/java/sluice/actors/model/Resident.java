package sluice.actors.model;

/** A circuit whose parameters are loaded. One that is {@code kept} is never evicted. */
public record Resident(
        String circuit, WorkClass work, long hostBytes, long deviceBytes, long loadMillis, boolean kept) {

    /** Whether a card has only a part of them, and the rest cross its bus as it proves. */
    public boolean streams() {
        return deviceBytes > 0 && hostBytes > 0;
    }
}
