package sluice.actors.model;

/**
 * One life of one actor.
 *
 * @param name unique in the cluster and kept across restarts, such as {@code box1/gpu0}
 * @param process the same for actors that share memory, and new each time that process starts
 * @param incarnation higher for a later life of the same name
 * @param address where its messages go
 */
public record Peer(String name, String process, long incarnation, String address) {
    /** Whether an actor or node has this name, or is part of the node that has: {@code box1/gpu0} is within {@code box1}. */
    public static boolean within(String actor, String name) {
        return (actor + "/").startsWith(name + "/");
    }

    public boolean beside(Peer other) {
        return process.equals(other.process);
    }
}
