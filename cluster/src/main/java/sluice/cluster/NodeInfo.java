package sluice.cluster;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.pekko.cluster.Member;
import org.apache.pekko.cluster.MemberStatus;

/** One member of the cluster, as another sees it. */
public record NodeInfo(String name, NodeAddress address, List<NodeRole> roles, State state, Release release) {
    public enum State {
        JOINING,
        UP,
        UNREACHABLE,
        LEAVING,
        DOWN
    }

    static NodeInfo of(Member member, boolean reachable) {
        List<NodeRole> roles = Arrays.stream(NodeRole.values())
                .filter(role -> member.hasRole(role.toString()))
                .toList();
        return new NodeInfo(
                fact(member.getRoles(), "name").orElse(""),
                NodeAddress.of(member.address()),
                roles,
                state(member.status(), reachable),
                Release.of(member.getRoles()));
    }

    /** Pekko gossips little about a member but its roles, so its name and release travel as roles: {@code key=value}. */
    static Optional<String> fact(Set<String> roles, String key) {
        return roles.stream()
                .filter(role -> role.startsWith(key + "="))
                .map(role -> role.substring(key.length() + 1))
                .findFirst();
    }

    boolean present() {
        return state == State.JOINING || state == State.UP;
    }

    boolean votes() {
        return state == State.UP && roles.contains(NodeRole.COORDINATOR);
    }

    private static State state(MemberStatus status, boolean reachable) {
        if (status.equals(MemberStatus.down()) || status.equals(MemberStatus.removed())) {
            return State.DOWN;
        } else if (status.equals(MemberStatus.leaving()) || status.equals(MemberStatus.exiting())) {
            return State.LEAVING;
        } else if (!reachable) {
            return State.UNREACHABLE;
        }
        return status.equals(MemberStatus.joining()) ? State.JOINING : State.UP;
    }
}
