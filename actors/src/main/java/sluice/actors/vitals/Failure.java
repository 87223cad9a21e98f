package sluice.actors.vitals;

/** What went wrong, and when, in milliseconds since 1970. */
public record Failure(long at, String reason) {
    public static Failure now(String reason) {
        return new Failure(System.currentTimeMillis(), reason);
    }
}
