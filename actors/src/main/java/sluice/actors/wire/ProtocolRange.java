package sluice.actors.wire;

/** The versions of the protocol between nodes that a release speaks, both ends included. */
public record ProtocolRange(int oldest, int newest) {
    /** This release's. docs/contributing.md says when each end is raised. */
    public static final ProtocolRange CURRENT = new ProtocolRange(2, 2);

    /** Whether they have a version in common. */
    public boolean meets(ProtocolRange other) {
        return oldest <= other.newest && other.oldest <= newest;
    }

    /** The versions that they have in common. */
    public ProtocolRange sharedWith(ProtocolRange other) {
        return new ProtocolRange(Math.max(oldest, other.oldest), Math.min(newest, other.newest));
    }

    @Override
    public String toString() {
        return oldest == newest ? Integer.toString(newest) : oldest + "-" + newest;
    }
}
