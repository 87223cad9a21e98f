package sluice.actors.model;

/** A circuit whose parameters are loaded. One that is {@code kept} is never evicted. */
public record Resident(
        String circuit, WorkClass work, long hostBytes, long deviceBytes, long loadMillis, boolean kept) {}
