package sluice.cluster;

/** A node's place in its cluster. */
public enum Standing {
    /** A member, and in reach of a node that can coordinate. */
    INSIDE,
    OUTSIDE,
    /** Outside, while another gateway that it has known may well be inside. */
    STRANDED
}
