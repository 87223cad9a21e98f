package sluice.cluster;

import sluice.actors.protocol.Wire;

/**
 * What nodes say to each other before they share a cluster. Every version of Sluice must be able to read these, so
 * components may be added and never changed.
 */
sealed interface Greeting extends Wire {
    record Hello(int protocol, String name, NodeAddress from) implements Greeting {}

    /**
     * Where the sender stands.
     *
     * @param cluster the id of the cluster that the sender is in, or 0
     * @param voters how many coordinator nodes of that cluster it reaches
     * @param whole whether it reaches every member
     * @param candidate whether the sender, being in no cluster, is entitled to found one
     * @param refusal why the asker may not join, or empty
     */
    record Answer(
            int protocol, NodeAddress from, long cluster, int voters, boolean whole, boolean candidate, String refusal)
            implements Greeting {}
}
