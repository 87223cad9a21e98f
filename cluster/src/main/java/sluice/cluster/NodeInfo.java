package sluice.cluster;

import java.util.Arrays;
import java.util.List;
import org.apache.pekko.cluster.Member;
import org.apache.pekko.cluster.MemberStatus;

/** One member of the cluster, as another sees it. */
public record NodeInfo(String name, NodeAddress address, List<NodeRole> roles, State state) {
    /** Pekko gossips nothing about a member but its roles, so the name travels as one. */
    static final String NAME_ROLE = "name=";

    public enum State {
        JOINING,
        UP,
        UNREACHABLE,
        LEAVING,
        DOWN
    }

    static NodeInfo of(Member member, boolean reachable) {
        String name = member.getRoles().stream()
                .filter(role -> role.startsWith(NAME_ROLE))
                .map(role -> role.substring(NAME_ROLE.length()))
                .findFirst()
                .orElse("");
        List<NodeRole> roles = Arrays.stream(NodeRole.values())
                .filter(role -> member.hasRole(role.toString()))
                .toList();
        return new NodeInfo(name, NodeAddress.of(member.address()), roles, state(member.status(), reachable));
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
