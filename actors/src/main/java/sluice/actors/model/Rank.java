package sluice.actors.model;

/**
 * Which of two jobs of one class goes first.
 *
 * @param yields it waits for every job that does not, whatever their priorities
 * @param priority higher goes first
 */
public record Rank(boolean yields, int priority) implements Comparable<Rank> {
    public static final Rank ORDINARY = new Rank(false, 0);

    /** The one that goes first is the lesser. */
    @Override
    public int compareTo(Rank other) {
        return yields != other.yields
                ? Boolean.compare(yields, other.yields)
                : Integer.compare(other.priority, priority);
    }
}
