package sluice.actors.model;

/**
 * One life of one party.
 *
 * @param name unique in the cluster and kept across restarts, such as {@code box1/gpu0}
 * @param process the same for parties that share memory, and new each time that process starts
 * @param incarnation higher for a later life of the same name
 * @param address where its messages go
 */
public record Peer(String name, String process, long incarnation, String address) {
    /** The name, within its site, of a prover that backs up the WinningPoSt of the gateway beside it, and no other's. */
    public static final String HEDGE = "hedge";

    /** Whether a party or node has this name, or is part of the node that has: {@code box1/gpu0} is within {@code box1}. */
    public static boolean within(String party, String name) {
        return (party + "/").startsWith(name + "/");
    }

    public boolean hedge() {
        return name.endsWith("/" + HEDGE);
    }

    public boolean beside(Peer other) {
        return process.equals(other.process);
    }
}
