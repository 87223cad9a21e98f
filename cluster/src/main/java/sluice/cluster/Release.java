package sluice.cluster;

import java.util.Set;
import java.util.stream.Stream;
import sluice.actors.wire.ProtocolRange;

/**
 * What a node runs.
 *
 * @param version such as {@code 0.2.0}
 * @param store the version of the job store that it writes
 */
public record Release(String version, ProtocolRange protocol, int store) {
    /** From the roles that {@link #asRoles} gave a member. */
    static Release of(Set<String> roles) {
        return new Release(
                NodeInfo.fact(roles, "release").orElse(""),
                new ProtocolRange(number(roles, "oldest-protocol"), number(roles, "newest-protocol")),
                number(roles, "store"));
    }

    Stream<String> asRoles() {
        return Stream.of(
                "release=" + version,
                "oldest-protocol=" + protocol.oldest(),
                "newest-protocol=" + protocol.newest(),
                "store=" + store);
    }

    private static int number(Set<String> roles, String key) {
        return NodeInfo.fact(roles, key).map(Integer::parseInt).orElse(0);
    }
}
