package sluice.cluster;

import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * How one process takes part in a cluster.
 *
 * @param name that of its runtime
 * @param address where the others find it. With port 0 it takes any free port
 * @param bindHost the interface that it listens on
 * @param join the nodes that it asks for the cluster; its own address may be among them
 * @param credentials empty for plaintext
 * @param closed whether its only peers are processes that it will start, so that it need not look for a cluster
 */
public record MemberSettings(
        String name,
        Set<NodeRole> roles,
        NodeAddress address,
        String bindHost,
        List<NodeAddress> join,
        Optional<Credentials> credentials,
        boolean closed) {

    /** A node that nobody can join without credentials that exist only in this process's memory. */
    public static MemberSettings closed(String name, Set<NodeRole> roles) {
        var loopback = new NodeAddress("127.0.0.1", 0);
        Credentials throwAway = Authority.create().issue(name);
        return new MemberSettings(name, roles, loopback, loopback.host(), List.of(), Optional.of(throwAway), true);
    }

    boolean coordinates() {
        return roles.contains(NodeRole.COORDINATOR);
    }

    MemberSettings at(NodeAddress bound) {
        return new MemberSettings(name, roles, bound, bindHost, join, credentials, closed);
    }
}
