package sluice.actors.model;

/** A Coordinator's term of office. The incarnation orders two Coordinators that chose the same number. */
public record Epoch(long number, long incarnation) {
    public static final Epoch NONE = new Epoch(0, 0);

    public boolean after(Epoch other) {
        return number != other.number ? number > other.number : incarnation > other.incarnation;
    }
}
