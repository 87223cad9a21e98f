package sluice.cluster;

import sluice.actors.protocol.Wire;
import sluice.actors.wire.ProtocolRange;

/**
 * What nodes say to each other before they share a cluster. Every release must be able to read these, whatever versions
 * it speaks, so components may be added and never changed. {@link Election} explains the ballots, where 0 is none.
 */
sealed interface Greeting extends Wire, Bootstrap.Command {
    /**
     * Asks where the receiver stands.
     *
     * @param ballot the sender asks to be promised the founding of a cluster
     * @param promised the receiver's ballot that the sender is bound to
     */
    record Hello(ProtocolRange protocol, String name, NodeAddress from, long ballot, long promised)
            implements Greeting {}

    /**
     * Where the sender stands.
     *
     * @param protocol the versions that every member of its cluster speaks
     * @param cluster the id of the cluster that the sender is in, or 0
     * @param voters how many coordinator nodes of that cluster it reaches
     * @param whole whether it reaches every member
     * @param promised the asker's ballot, if the sender is bound to it
     * @param abandoned the sender's ballot that the asker is bound to, if it will never be used
     * @param refusal why the asker may not join, or empty
     */
    record Answer(
            ProtocolRange protocol,
            NodeAddress from,
            long cluster,
            int voters,
            boolean whole,
            long promised,
            long abandoned,
            String refusal)
            implements Greeting {}
}
